#include "base/text.hpp"
#include "catch.hpp"
#include "diag/from_host.hpp"
#include "diag/links.hpp"
#include "diag/status.hpp"
#include "hosts.hpp"
#include "report/verdict_json.hpp"

#include <algorithm>

namespace ib_ready {

TEST_CASE("foreign text stays text in every format") {
    const std::string hostile = "a\"\n\x1b[2J|\xff\\";
    Host host;
    host.add(hostile).reading.link = link_init;
    const Snapshot snapshot = host.look(settings_from(""));
    const Assessment assessment = host.judge();
    Scan scan{{Cable{}}, {{Reason::unreachable, hostile}}};
    scan.cables[0].to.description = hostile;

    for (const std::string& text :
         {verdict_json(snapshot, assessment), verdict_text(Format::prometheus, snapshot, assessment),
          verdict_text(Format::nagios, snapshot, assessment), status_text(snapshot, assessment, false),
          links_text(scan), links_json(scan)}) {
        INFO(text);
        CHECK(std::all_of(text.begin(), text.end(),
                          [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); }));
        CHECK_THAT(text, !Has("a\"\n"));
    }
    CHECK(split(verdict_text(Format::nagios, snapshot, assessment), "|").size() == 2);
    CHECK_THAT(verdict_text(Format::prometheus, snapshot, assessment),
               Has(R"(device="a\\x22\\x0a\\x1b[2J\\x7c\\xff\\",port="1"} 0)"));
}

TEST_CASE("the status view fits 100 columns with long names, and makes its remarks") {
    Host host;
    for (const std::string device : {"ibp219s0f0", "rocep122s0f0"}) {
        Port& port = host.add(device);
        port.guid = 0x0002c90300001234;
        port.details.mtu = 2048;
        port.reading.link.lid = 49151;
        port.details.netdevs = std::vector<Netdev>{{"ibp219s0f0.8012", 4092, "datagram"}};
    }
    host.port("ibp219s0f0").details.rate = Rate{40000, "4X FDR10"};
    const std::string text = status_text(host.look(settings_from("")), host.judge(), false);
    INFO(text);
    for (const std::string& line : split(text, "\n"))
        CHECK(line.size() <= 100);
    CHECK_THAT(text, Has("slower than its siblings") && Has("carries only 2044"));
}

TEST_CASE("a host passes the drop-in made from it, and a sibling with a slow rail does not") {
    Host host = rails(3);
    host.port("mlx5_2").reading.rate = host.port("mlx5_2").details.rate = Rate{100000, "4X EDR"};
    const std::string drop_in = pinned_ports(host.look(settings_from("")), {"gpu07", "DGX H100"});
    CHECK(host.line(drop_in) == "ready: 3/3 ports");
    host.port("mlx5_0").reading.rate = Rate{100000, "2X HDR"};
    CHECK(host.judge(drop_in).reason() == Reason::slow_link);
    CHECK(host.judge(pinned_ports(rails(8).look(settings_from("")), {"cn1", "R650 \"x\" #2 [a]\n"})).passes());
}

} // namespace ib_ready
