#include "catch.hpp"
#include "gate/assess.hpp"
#include "gate/jobs.hpp"
#include "gate/roles.hpp"
#include "hosts.hpp"

namespace ib_ready {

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
    const auto reads_counters = [&](const Host& host) {
        const std::vector<Job> jobs = jobs_for(host.look(settings), settings, {.status = true});
        return std::ranges::any_of(jobs,
                                   [](const Job& job) { return !job.ports.empty() && job.ports[0].may_read_counters; });
    };
    for (const Vpd vpd : {Vpd::management, Vpd::denied, Vpd::unread})
        CHECK_FALSE(reads_counters(nvswitch_host(vpd, vpd)));
    CHECK(reads_counters(rails(1)));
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
    host.hardware.inventory_fault = {Reason::no_access, "denied"};
    CHECK(host.judge().status() == exit_status::cannot_tell);
}

TEST_CASE("a rule whose value is unknown never passes, and a known fault comes first") {
    Host host = rails(1);
    PortReading& reading = host.port("mlx5_0").reading;
    reading.pcie = reading.mtu.fault = reading.pkeys.fault =
        host.hardware.interfaces["ib0"].fault = {Reason::no_access, "denied"};
    for (const std::string rule :
         {"FullPCIe=yes", "MinMTU=256", "PKey=0x7fff", "Interface=ib0", "LiveSM=yes", "Reach=1", "Neighbor=*"}) {
        CHECK_FALSE(host.judge("[Require]\n" + rule).passes());
        CHECK(host.judge("[Require]\nMinRate=400\n" + rule).reason() == Reason::slow_link);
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
        CHECK(reason_code(host.judge("[Require]\nInterface=ib0:mtu=4092").reason()) == reason_code(reason));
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

} // namespace ib_ready
