#include "core/story/story.hpp"

#include "catch.hpp"
#include "core/text.hpp"
#include "hosts.hpp"

namespace ibready {
namespace {

struct Telling {
    std::string at(Time now) {
        std::vector<std::string> messages;
        for (const Entry& entry : story.changes(host.look(settings), now))
            messages.push_back(entry.message);
        return join(messages, " | ");
    }

    Port& port() { return host.hardware.ports.at(0); }

    Host host = rails(1);
    Settings settings = settings_from("");
    Story story;
};

} // namespace

TEST_CASE("a bring-up is told as its changes") {
    Telling told;
    told.port().reading.link = link_down;
    CHECK(told.at(0s) == "adapter mlx5_0 seen at 0000:10:00.0 | mlx5_0:1 is DOWN");
    CHECK(told.at(1s).empty());
    told.port().device = "ibp16s0";
    CHECK(told.at(2s) == "adapter mlx5_0 renamed to ibp16s0");
    told.port().reading.link = link_init;
    CHECK(told.at(3s) == "ibp16s0:1 link up | ibp16s0:1 is INIT");
    told.port().reading.link = link_active;
    CHECK(told.at(4s) == "ibp16s0:1 is ACTIVE, LID 7, SM LID 1");
}

TEST_CASE("an outage is told with its length") {
    Telling told;
    told.at(0s);
    SECTION("of the link") {
        told.port().reading.link = link_down;
        CHECK(told.at(10s) == "mlx5_0:1 link lost: now DOWN");
    }
    SECTION("of the adapter") {
        told.host = {};
        CHECK(told.at(10s) == "adapter mlx5_0 is gone");
    }
    told.host = rails(1);
    CHECK_THAT(told.at(100s), Has("is back after an outage of 1min 30s"));
}

TEST_CASE("changes under a link that stays up") {
    Telling told;
    Reading& reading = told.port().reading;
    reading.counters = {{"link_downed", 1}, {"symbol_error", 10}, {"port_rcv_errors", 9}};
    told.at(0s);
    reading.link = {4, 5, 8, 2};
    reading.rate = Rate{50000, "1X HDR"};
    reading.counters = {{"link_downed", 3}, {"symbol_error", 15}, {"port_rcv_errors", 0}};
    CHECK(told.at(10s) == "mlx5_0:1 LID changed from 7 to 8 | mlx5_0:1 SM LID changed from 1 to 2 | "
                          "mlx5_0:1 rate dropped from 200 to 50 Gb/s | "
                          "mlx5_0:1 flapped between two looks: link_downed rose by 2 | "
                          "mlx5_0:1 link errors rose: symbol_error +5");
}

TEST_CASE("a flapping port cannot flood the journal, and its last state is told") {
    Telling told;
    size_t entries = 0;
    for (int step = 0; step < 6000; ++step) {
        told.port().reading.link = step % 2 == 0 ? link_active : link_down;
        const Snapshot snapshot = told.host.look(told.settings);
        entries += told.story.changes(snapshot, step * 100ms).size();
        entries += told.story.verdict(assess(snapshot, told.settings), step * 100ms) ? 1 : 0;
    }
    CHECK(entries <= 72);
    CHECK_THAT(told.at(640s), Has("now mlx5_0:1 is DOWN"));
    told.port().reading.link = link_active;
    CHECK_THAT(told.at(2000s), Has("is back after"));
}

} // namespace ibready
