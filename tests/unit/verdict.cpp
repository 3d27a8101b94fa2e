#include "catch.hpp"
#include "core/judge/needs.hpp"
#include "core/judge/roles.hpp"
#include "hosts.hpp"

namespace ibready {
namespace {

Host nvswitch_host(Vpd first, Vpd others) {
    Host host;
    for (int i = 0; i < 4; ++i) {
        const std::string pci = "0000:a3:00." + std::to_string(i);
        host.add("mlx5_" + std::to_string(i), pci);
        host.hardware.functions[pci].vpd = i == 0 ? first : others;
    }
    return host;
}

} // namespace

TEST_CASE("a link's state gives its reason") {
    const std::vector<std::pair<Link, Reason>> cases{
        {{4, 5, 0xffff, 1}, Reason::none},   {{4, 5, 7, 0xBFFF}, Reason::none}, {{4, 5, 7, 0xC000}, Reason::no_sm},
        {{4, 5, 7, 0}, Reason::no_sm},       {{2, 5, 7, 1}, Reason::no_sm},     {{3, 5, 7, 1}, Reason::not_active},
        {{5, 6, 7, 1}, Reason::not_active},  {{1, 5, 7, 1}, Reason::port_down}, {{1, 3, 7, 1}, Reason::disabled},
        {{1, 2, 7, 1}, Reason::no_link},     {{-1, 9, 0, 0}, Reason::no_link},  {{{}, 5, 7, 1}, Reason::unreadable},
        {{4, 5, 7, {}}, Reason::unreadable},
    };
    for (const auto& [link, reason] : cases) {
        Host host;
        host.add("mlx5_0").reading.link = link;
        CHECK(code(host.judge().reason()) == code(reason));
    }
}

TEST_CASE("Omni-Path has 32-bit LIDs and no fabric rules") {
    Host host;
    host.add("hfi1_0").omni_path = true;
    host.port("hfi1_0").reading.link.sm_lid = 0x10001;
    CHECK(host.line() == "ready: 1/1 ports");
    CHECK(host.judge("[Require]\nLiveSM=yes").status() == exit_status::cannot_tell);
    host.port("hfi1_0").reading.link.sm_lid = 0xFFFFFFFF;
    CHECK(host.judge().reason() == Reason::no_sm);
}

TEST_CASE("the lines of the manual") {
    Host host = rails(8);
    CHECK(host.line("[Require]\nMinPorts=8") == "ready: 8/8 ports");
    host.port("mlx5_3").reading.link = link_init;
    CHECK(host.line("[Require]\nMinPorts=8") ==
          "no-sm: mlx5_3:1 is INIT, no subnet manager has activated it (7/8 ports ready)");
    Host ethernet;
    ethernet.add("irdma0").link_layer = "Ethernet";
    ethernet.add("irdma1").link_layer = "Ethernet";
    CHECK(ethernet.line() == "no-infiniband: irdma0, irdma1 are Ethernet");
}

TEST_CASE("the line keeps to 200 printable bytes and its figures") {
    Host host;
    for (int i = 0; i < 60; ++i)
        host.add(std::string(50, '\n') + "'" + std::to_string(i)).reading.link = link_down;
    const std::string line = host.line("[Require]\nMinPorts=all");
    CHECK(line.size() <= 200);
    CHECK(line.find_first_of("\n'") == std::string::npos);
    CHECK(line.ends_with("(0/60 ports ready)"));
}

TEST_CASE("management functions never open the gate") {
    CHECK(nvswitch_host(Vpd::management, Vpd::ordinary).judge().verdict == Verdict::no_infiniband);
    CHECK(nvswitch_host(Vpd::ordinary, Vpd::ordinary).judge().ready_ports == 4);
    CHECK(nvswitch_host(Vpd::denied, Vpd::denied).judge().reason() == Reason::no_access);
    CHECK(nvswitch_host(Vpd::failed, Vpd::ordinary).judge().reason() == Reason::unreadable);
    CHECK(nvswitch_host(Vpd::unread, Vpd::ordinary).judge().reason() == Reason::stalled);

    Host plain = rails(1);
    plain.hardware.functions.begin()->second.vpd = Vpd::denied;
    CHECK(plain.judge().verdict == Verdict::ready);
}

TEST_CASE("VPD is read only where it could change the verdict") {
    Host host = rails(3);
    host.port("mlx5_1").link_layer = "Ethernet";
    for (auto& [address, function] : host.hardware.functions)
        function.vpd = Vpd::unread;
    CHECK(vpd_worth_reading(host.look(settings_from("[Gate]\nIgnore=mlx5_2"))) ==
          std::vector<std::string>{"0000:10:00.0"});
    CHECK(vpd_worth_reading(nvswitch_host(Vpd::management, Vpd::unread).look(settings_from(""))).empty());
}

TEST_CASE("counters are not read from a port that may be for management") {
    const Settings settings = settings_from("");
    Extras extras;
    extras.status = extras.all_counters = true;
    for (const Vpd vpd : {Vpd::management, Vpd::denied, Vpd::unread})
        CHECK_FALSE(port_needs(nvswitch_host(vpd, vpd).look(settings).ports[0], settings, extras).value().all_counters);
    CHECK(port_needs(rails(1).look(settings).ports[0], settings, extras).value().all_counters);
}

TEST_CASE("a sub-device is told from its parent under any name") {
    for (const std::string name : {"a0", "smi0", "zz"}) {
        Host host;
        host.add(name, "0000:03:00.0");
        host.add("mlx5_7", "0000:03:00.0");
        const Snapshot snapshot = host.look(settings_from(""));
        CHECK(snapshot.ports[0].role == Role::management);
        CHECK(snapshot.ports[1].counted());
    }
}

TEST_CASE("a VF beside its parent counts only when named exactly") {
    Host host;
    host.add("mlx5_0", "0000:3b:00.0").reading.link = link_down;
    host.add("mlx5_1", "0000:3b:00.1");
    host.hardware.functions["0000:3b:00.1"].parent = "0000:3b:00.0";
    CHECK(host.judge().reason() == Reason::no_link);
    CHECK(host.judge("[Require]\nPorts=mlx5_*\nMinPorts=1").reason() == Reason::no_link);
    CHECK(host.judge("[Require]\nPorts=mlx5_1").verdict == Verdict::ready);
}

TEST_CASE("a pending adapter matters only to a group that it could supply") {
    Host host = rails(1);
    host.add_function("0000:3b:00.0");
    const std::map<std::string, std::string> cases{
        {"", "ready: 1/1"},
        {"MinPorts=all", "no-driver: adapter 0000:3b:00.0"},
        {"MinPorts=3", "no-driver"},
        {"Ports=mlx5_0", "ready: 1/1"},
        {"Ports=mlx5_*", "no-driver"},
        {"Ports=mlx5_[01]", "no-driver"},
        {"Ports=mlx5_[0]", "ready: 1/1"},
        {"Ports=hfi1_*", "no-adapter"},
        {"Ports=mlx5_0 mlx5_1", "no-driver: mlx5_1 is missing"},
        {"Ports=mlx5_0:2", "no-adapter"},
        {"Ports=pci:0000:10:00.0 pci:0000:3c:00.0", "no-adapter: no InfiniBand port matches pci:0000:3c:00.0"},
        {"MinPorts=all\n[Gate]\nIgnore=pci:0000:3b:00.0", "ready: 1/1"},
    };
    for (const auto& [rule, start] : cases)
        CHECK_THAT(host.line("[Require]\n" + rule), StartsWith(start));
    host.hardware.functions["0000:3b:00.0"].given_away = true;
    CHECK(host.judge("[Require]\nMinPorts=2").reason() == Reason::too_few_ports);
}

TEST_CASE("a mixed card whose Ethernet port registers first is still pending") {
    Host host;
    host.add("mlx4_0").link_layer = "Ethernet";
    host.hardware.functions.begin()->second.promises_infiniband = true;
    CHECK(host.judge().reason() == Reason::no_driver);
}

TEST_CASE("the reason is that of the MinPorts-th port, and of the farthest group") {
    Host host = rails(3);
    host.port("mlx5_0").reading.link = link_down;
    host.port("mlx5_1").reading.link = link_init;
    CHECK(host.judge("[Require]\nMinPorts=2").reason() == Reason::no_sm);
    CHECK_THAT(host.line("[Require]\nMinPorts=3"), StartsWith("no-link: mlx5_0:1") && Has("also not ready: mlx5_1:1"));
    CHECK(host.judge("[Require a]\nPorts=mlx5_1\n[Require b]\nPorts=mlx5_0").reason() == Reason::no_link);
}

TEST_CASE("a storage port cannot stand in for a dead rail") {
    Host host = rails(10);
    host.port("mlx5_3").reading.link = link_down;
    const Assessment result =
        host.judge("[Require rails]\nPorts=mlx5_[0-7]\n[Require storage]\nPorts=mlx5_[89]\nMinPorts=1");
    CHECK(result.line() == "no-link: mlx5_3:1 has no link to a switch; group rails has 7/8 (9/9 ports ready)");
    CHECK(result.groups.at(0).ready_ports == 7);
}

TEST_CASE("an adapter that was lost in this boot is missed") {
    Host host = rails(1);
    host.seen = rails(2).hardware.ports;
    CHECK(host.line() == "ready: 1/1 ports");
    CHECK_THAT(host.line("[Require]\nMinPorts=all"), StartsWith("too-few-ports: mlx5_1:1 at 0000:11:00.0"));
    host.hardware = {};
    CHECK(host.judge().reason() == Reason::no_adapter);
    CHECK(host.judge("[Gate]\nIgnore=mlx5_*").verdict == Verdict::no_infiniband);
}

TEST_CASE("a sysfs that cannot be listed is no host without InfiniBand") {
    Host host;
    host.hardware.scan_fault = {Reason::no_access, "denied"};
    CHECK(host.judge().status() == exit_status::cannot_tell);
}

TEST_CASE("a rule whose value is unknown never passes, and a known fault comes first") {
    const Host host = rails(1);
    for (const std::string rule :
         {"FullPCIe=yes", "MinMTU=256", "PKey=0x7fff", "Interface=ib0", "LiveSM=yes", "Reach=1", "Neighbor=*"}) {
        CHECK_FALSE(host.judge("[Require]\n" + rule).passes());
        CHECK(host.judge("[Require]\nMinRate=400\nLiveSM=yes").reason() == Reason::slow_link);
    }
}

TEST_CASE("an interface needs carrier, then its MTU, then an address") {
    const std::vector<std::pair<Interface, Reason>> cases{
        {{false, false, false, 0, false, {}}, Reason::no_interface},
        {{true, true, false, 4092, true, {}}, Reason::no_carrier},
        {{true, true, true, 2044, true, {}}, Reason::small_mtu},
        {{true, true, true, 4092, false, {}}, Reason::no_address},
        {{true, true, true, 4092, {}, {}}, Reason::unsupported},
        {{true, true, true, 4092, true, {}}, Reason::none},
    };
    for (const auto& [interface, reason] : cases) {
        Host host = rails(1);
        host.hardware.interfaces["ib0"] = interface;
        CHECK(code(host.judge("[Require]\nInterface=ib0:mtu=4092").reason()) == code(reason));
    }
}

TEST_CASE("a wrong neighbor is named beside the expected one") {
    Host host = rails(1);
    FabricFindings& found = host.port("mlx5_0").fabric;
    found.neighbor_outcome = Fault{};
    found.neighbor = CableEnd{"sw-gpu07-mlx5_0", 0x20, 0x20, NodeType::switch_node, 3, {}, {}};
    CHECK(host.judge("[Require]\nNeighbor=sw-%H-%d[3]").passes());
    CHECK(host.judge("[Require]\nNeighbor=0x20").passes());
    CHECK_THAT(host.line("[Require]\nNeighbor=sw-*[4]"), Has("leads to sw-gpu07-mlx5_0[3], expected sw-*[4]"));
}

} // namespace ibready
