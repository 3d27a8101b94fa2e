#include "catch.hpp"
#include "config/conditions.hpp"
#include "config/ini.hpp"
#include "config/kernel_command_line.hpp"
#include "config/merge.hpp"
#include "config/options.hpp"
#include "diag/print_config.hpp"
#include "hosts.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

Group group_from(const std::string& lines) { return settings_from("[Require]\n" + lines).groups.at(0); }

// Which quotes the rule as it was understood.
std::string neighbor_fault(const Group& group) {
    const Port port{.fabric = {.neighbor_outcome = Fault{}, .neighbor = CableEnd{}}};
    return group.rules.at(0)->judge(port, {}).message();
}

std::string printed_config(const std::string& text) {
    return config_text(with_defaults(merge_sections(parse_settings_file(text, "f"), {}), {}));
}

} // namespace

TEST_CASE("the defaults") {
    const Settings settings = settings_from("");
    CHECK(settings.infiniband == Expectation::automatic);
    CHECK(settings.timeout == 180s);
    CHECK(settings.wait);
    CHECK(settings.interval == 10s);
    REQUIRE(settings.groups.size() == 1);
    CHECK(settings.groups[0].min_ports == 1U);
}

TEST_CASE("files as people save them mean the same") {
    for (const std::string text : {
             "[Require]\nPorts=mlx5_0 mlx5_1\nMinRate=200\n",
             "\xEF\xBB\xBF[require]\r\n\tports = \"mlx5_0\", 'mlx5_1'\r\nMINRATE\t=\t\"200 Gb/s\"",
             "[ Require ]\rPorts=mlx5_0 \\\r# between\r  mlx5_1\rMinRate=hdr\r",
             "[Require]\nPorts=old\nPorts=\nPorts=mlx5_0\n[Require]\nPorts=mlx5_1 \\ \n\nMinRate=200G\\",
         }) {
        INFO(text);
        const Group group = settings_from(text).groups.at(0);
        REQUIRE(group.ports.size() == 2);
        CHECK(group.ports[0].text == "mlx5_0");
        CHECK(group.ports[1].text == "mlx5_1");
        Host host = rails(2);
        CHECK(host.judge(text).passes());
        host.port("mlx5_1").reading.rate = Rate{199000, ""};
        CHECK(host.judge(text).reason() == Reason::slow_link);
    }
}

TEST_CASE("an error names the file, the line and what was expected") {
    const std::map<std::string, std::string> cases{
        {"MinPort=2", "did you mean MinPorts=?"},
        {"Timeout=5", "belongs in [Gate]"},
        {"MinPorts=0", "from 1 to 65535"},
        {"MinRate=fast", "such as 200"},
        {"MinMTU=4092", "Interface=NAME:mtu=N"},
        {"PKey=8012", "with 0x"},
        {"Ports=0000:1a:00.0", "pci:0000:1a:00.0"},
        {"Ports=mlx5_[0-11]", "one character"},
        {"Ports=\"mlx5_0", "closing quote"},
        {"Host=gpu[16-01]", "rising numbers"},
        {"Host=gpu[01-16]*", "without wildcards"},
        {"Host=gpu[01-16", "host list"},
        {"Host=gpu[1,a]", "host list"},
        {"Host=gpu[,]", "host list"},
        {"Host=!login*", "no negation"},
        {"Host=gpu07.cluster", "without the domain"},
        {"Product=DGX* # big ones", "line of its own"},
        {"Interface=ib0:fast", ":carrier"},
        {"Reach=0xffff", "LIDs from 1"},
        {"MaxFlaps=2", "COUNT/SPAN"},
        {"MaxFlaps=-1/1h", "COUNT/SPAN"},
        {"MaxFlaps=2/0", "at least"},
        {"MaxLinkErrors=2/infinity", "finite"},
        {"MaxLinkErrors=2/often", "time span"},
        {"Neighbor=leaf%x", "%H"},
        {"[Requier]", "unknown section"},
        {"MinPorts 2", "KEY=VALUE"},
    };
    for (const auto& [line, expected] : cases)
        CHECK_THROWS_WITH(settings_from("[Require]\nHost=elsewhere\n" + line),
                          StartsWith("test.conf:3: ") && Has(expected));
    CHECK_THROWS_WITH(settings_from("Timeout=5"), StartsWith("test.conf:1: expected a section"));
    CHECK_THROWS_WITH(settings_from(std::string("[\0G\0", 4)), Has("UTF-16"));
}

TEST_CASE("Host= and Product= limit their own section, before merging") {
    const Settings settings =
        settings_from("[Require a]\nHost=cn*\nMinRate=100\n"
                      "[Require a]\nMinMTU=4096\nHost=login1 GPU0[1-9]\nProduct=dgx*\nProduct=HGX*\n"
                      "[Require b]\nProduct=PowerEdge*\nMinPorts=2\n");
    REQUIRE(settings.groups.size() == 1);
    REQUIRE(settings.groups[0].rules.size() == 1);
    CHECK_THAT(settings.groups[0].rules[0]->judge({}, {}).message(), Has("MTU"));
    CHECK(settings.infiniband == Expectation::automatic);
}

TEST_CASE("Host= takes Slurm's host lists, and globs keep their meaning") {
    const std::vector<std::array<std::string, 3>> cases{
        // The value, names that it has, and names that it lacks.
        {"gpu[001-016,033],r[1-2]n[08-11]", "gpu001 GPU016 gpu033 r1n08 r2n11", "gpu1 gpu01 gpu017 gpu0011 r3n08 r1n8"},
        {"n[8-11]", "n8 n9 n10 n11", "n08 n1 n7 n12 n n8x"},
        {"n[1, 3]-ib login*", "n1-ib n3-ib login7", "n2-ib n1"},
        {"n[1-11][1-11]", "n11 n111 n1111", "n1 n1212"},
        {"r[12]n[01-02]", "r12n01", "r1n01"},
        {"n[0-99999999999]", "n0 n12345678901", "n00 n999999999999999999999999"},
        {"n[12] m[1-4] k[1-34-5] j[!0-4]", "n1 n2 m4 k2 k5 j7", "n12 k34 j1"},
    };
    for (const auto& [value, has, lacks] : cases) {
        Section section;
        add_hosts(section, value);
        for (const std::string& name : split(join({has, lacks}, " "), " ")) {
            INFO(value << " " << name);
            CHECK(unmet_condition(section, {name, ""}).empty() == (std::ranges::count(split(has, " "), name) == 1));
        }
    }
}

TEST_CASE("defaults that follow other settings") {
    CHECK_FALSE(group_from("Ports=mlx5_0").min_ports);
    CHECK(group_from("MinPorts=1\nPorts=mlx5_0").min_ports == 1U);
    CHECK(settings_from("[Require]\nMinPorts=1").infiniband == Expectation::required);
    CHECK(settings_from("[Require]\nMinPorts=all").infiniband == Expectation::automatic);
    CHECK(settings_from("[Require]\nPorts=a\n[Gate]\nInfiniBand=auto").infiniband == Expectation::automatic);
}

TEST_CASE("a Host= that may miss its hosts is warned of, and a sound one is not") {
    const auto warnings = [](const std::string& value, const std::string& name) {
        return join(host_warnings(parse_settings_file("[Require]\nHost=" + value, "f"), {name, ""}), "\n");
    };
    for (const auto& [value, name] : std::map<std::string, std::string>{
             {"node[01]", "node01"}, {"r[10]n[1-4]", "R10N2"}, {"cn[033]", "cn033"}, {"n[01-4]", "n03"}})
        CHECK_THAT(warnings(value, name), Has(value + " is a glob"));
    for (const std::string& value :
         split("g[001-O64] g[O1-16] g[1-l6] g[10-2] g[9-1] g[1-6O] g[O1] g[1-] g[] g[033] g[01-16-20]", " "))
        CHECK_THAT(warnings(value, "other"), Has(value + " looks like a mistyped host list"));
    for (const std::string& value : split("@gpu gpu+ g!1 g]1[", " "))
        CHECK_THAT(warnings(value, "other"), Has(value + " can match no host"));
    for (const std::string& value : split("node[01] n[1-4] *[a-z0-9-]* j[!0-4] k[1-35-7] n[a-f]? n[01-16] login*", " "))
        CHECK(warnings(value, "n1").empty());
    CHECK(warnings("node[01] node0?", "node01").empty());
}

TEST_CASE("When= chooses the groups of a mode") {
    const std::string text = "[Require sm]\nWhen=boot\nLiveSM=yes\n";
    CHECK(has_fabric_rules(settings_from(text, When::boot)));
    CHECK_FALSE(has_fabric_rules(settings_from(text, When::check)));
}

TEST_CASE("values") {
    CHECK(group_from("Ports=pci:1A:00.0:2").ports.at(0).pattern == "0000:1a:00.0");
    CHECK(group_from("Ports=pci:1A:00.0:2").ports.at(0).port == 2);
    CHECK(group_from("Interface=ib0.8012:carrier:mtu=4092").rules.at(0)->interface() == "ib0.8012");
    CHECK(group_from("Reach=0x10").rules.at(0)->questions().peers == std::set<Peer>{{false, 16}});
    CHECK(group_from("Reach=0x0000000000000010").rules.at(0)->questions().peers == std::set<Peer>{{true, 16}});
    CHECK_THAT(neighbor_fault(group_from("Neighbor=leaf[0-9] [12]")), Has("expected leaf[0-9][12]"));
    CHECK_THAT(neighbor_fault(group_from("Neighbor=MF0;leaf01:MQM8700/U1")), Has("expected MF0;leaf01:MQM8700/U1"));
}

TEST_CASE("a list on the kernel command line or in flags replaces the earlier one") {
    std::vector<Section> sections = parse_settings_file("[Gate]\nIgnore=a\n[Require]\nPorts=a\n", "f");
    const auto kernel = parse_kernel_command_line("quiet ib_ready.ignore=\"b c\" ib-ready.ports=b ib_ready.live_sm\n");
    for (const auto& source : {kernel, parse_options({"--ports", "c", "--ports=d"}).assignments})
        for (const Section& section : overriding_sections(source))
            sections.push_back(section);
    const Settings settings = make_settings(sections, {}, When::boot);
    REQUIRE(settings.ignore.size() == 2);
    CHECK(settings.ignore[0].text == "b");
    REQUIRE(settings.groups.at(0).ports.size() == 2);
    CHECK(settings.groups[0].ports[0].text == "c");
    CHECK(has_fabric_rules(settings));
    CHECK_THROWS_WITH(parse_kernel_command_line("ib_ready.timout=5"), Has("did you mean ib_ready.timeout?"));
}

TEST_CASE("printed settings read back as the same settings") {
    const std::string printed = printed_config("[Require b]\nPorts=x\nNeighbor=\"rack #1\"\n[Gate]\nSettle=5");
    CHECK_THAT(printed, Has("# f:5\nSettle=5\n") && Has("InfiniBand=required") && Has("MinPorts=all"));
    const Settings again = settings_from(printed);
    REQUIRE(again.groups.size() == 1);
    CHECK_THAT(neighbor_fault(again.groups[0]), Has("expected rack #1"));
    CHECK(again.settle == 5s);
}

} // namespace ib_ready
