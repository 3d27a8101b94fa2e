#include "report/change_log.hpp"

#include "base/text.hpp"
#include "catch.hpp"
#include "hosts.hpp"

namespace ib_ready {

namespace {

struct Logging {
    std::string at(Time now) {
        std::vector<std::string> messages;
        for (const LogEntry& entry : log.changes(host.look(settings), now))
            messages.push_back(entry.message);
        return join(messages, " | ");
    }

    Port& port() { return host.hardware.ports.at(0); }

    Host host = rails(1);
    Settings settings = settings_from("");
    ChangeLog log;
};

} // namespace

TEST_CASE("a bring-up is logged as its changes") {
    Logging logged;
    logged.port().reading.link = link_down;
    CHECK(logged.at(0s) == "adapter mlx5_0 seen at 0000:10:00.0 | mlx5_0:1 is DOWN");
    CHECK(logged.at(1s).empty());
    logged.port().device = "ibp16s0";
    CHECK(logged.at(2s) == "adapter mlx5_0 renamed to ibp16s0");
    logged.port().reading.link = link_init;
    CHECK(logged.at(3s) == "ibp16s0:1 link up | ibp16s0:1 is INIT");
    logged.port().reading.link = link_active;
    CHECK(logged.at(4s) == "ibp16s0:1 is ACTIVE, LID 7, SM LID 1");
}

TEST_CASE("an outage is logged with its length") {
    Logging logged;
    logged.at(0s);
    SECTION("of the link") {
        logged.port().reading.link = link_down;
        CHECK(logged.at(10s) == "mlx5_0:1 link lost: now DOWN");
    }
    SECTION("of the adapter") {
        logged.host = {};
        CHECK(logged.at(10s) == "adapter mlx5_0 is gone");
    }
    logged.host = rails(1);
    CHECK_THAT(logged.at(100s), Has("is back after an outage of 1min 30s"));
}

TEST_CASE("a read that is late or stalled is no lost link") {
    Logging logged;
    logged.at(0s);
    logged.port().reading = {{}, {Reason::stalled, "does not return", true}};
    CHECK(logged.at(1s).empty());
    logged.port().reading.fault.awaited = false;
    CHECK(logged.at(6s) == "mlx5_0:1 is stalled");
    logged.port().reading = {link_active};
    CHECK(logged.at(9s) == "mlx5_0:1 is ACTIVE");
}

TEST_CASE("changes under a link that stays up") {
    Logging logged;
    PortReading& reading = logged.port().details;
    reading.counters = {{"link_downed", 1}, {"symbol_error", 10}, {"port_rcv_errors", 9}};
    logged.at(0s);
    logged.port().reading.link = {4, 5, 8, 2};
    reading.rate = Rate{50000, "1X HDR"};
    reading.counters = {{"link_downed", 3}, {"symbol_error", 15}, {"port_rcv_errors", 0}};
    CHECK(logged.at(10s) == "mlx5_0:1 LID changed from 7 to 8 | mlx5_0:1 SM LID changed from 1 to 2 | "
                            "mlx5_0:1 rate dropped from 200 to 50 Gb/s | "
                            "mlx5_0:1 flapped between two looks: link_downed rose by 2 | "
                            "mlx5_0:1 link errors rose: symbol_error +5");
}

TEST_CASE("a flapping port cannot flood the journal, and its last state is logged") {
    Logging logged;
    size_t entries = 0;
    for (int step = 0; step < 6000; ++step) {
        logged.port().reading.link = step % 2 == 0 ? link_active : link_down;
        const Snapshot snapshot = logged.host.look(logged.settings);
        entries += logged.log.changes(snapshot, step * 100ms).size();
        entries += logged.log.verdict(assess(snapshot, logged.settings), step * 100ms) ? 1 : 0;
    }
    CHECK(entries <= 72);
    CHECK_THAT(logged.at(640s), Has("now mlx5_0:1 is DOWN"));
    logged.port().reading.link = link_active;
    CHECK_THAT(logged.at(2000s), Has("is back after"));
}

TEST_CASE("a loss that only an event told is a flap, and the count starting anew after a reload is none") {
    Logging logged;
    logged.at(0s);
    logged.port().drops = 1;
    CHECK_THAT(logged.at(1s), Has("flapped"));
    logged.port().drops = 0;
    CHECK(logged.at(2s).empty());
}

} // namespace ib_ready
