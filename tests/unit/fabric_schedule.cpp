#include "gate/fabric_schedule.hpp"

#include "catch.hpp"
#include "gate/timing.hpp"
#include "hosts.hpp"

#include <algorithm>
#include <iostream>
#include <numeric>

namespace ib_ready {

namespace {

struct Load {
    // By second.
    std::vector<unsigned> queries;
    unsigned most_by_one_node = 0;
    Time last_ready{};

    [[nodiscard]] unsigned peak(size_t from = 0) const {
        return *std::max_element(queries.begin() + static_cast<ptrdiff_t>(from), queries.end());
    }
    [[nodiscard]] unsigned mean(size_t from) const {
        return std::accumulate(queries.begin() + static_cast<ptrdiff_t>(from), queries.end(), 0U) /
               static_cast<unsigned>(queries.size() - from);
    }
};

// All ports of all nodes turn ACTIVE at 0, and the SM answers from `sm_starts` on. Its silence is taken
// to show at once, which makes for more queries than a real timeout would.
Load boot_storm(unsigned nodes, int ports, Time sm_starts, Duration length) {
    const Settings settings = settings_from("[Require]\nLiveSM=yes");
    Snapshot snapshot = rails(ports).look(settings);
    Load load{std::vector<unsigned>(static_cast<size_t>(length / 1s))};
    std::mt19937 seeds(nodes);
    for (unsigned node = 0; node < nodes; ++node) {
        FabricSchedule schedule(settings, {1s, forever, static_cast<uint32_t>(seeds())});
        schedule.update(snapshot, 0s);
        unsigned sent = 0;
        for (Time now = schedule.next_due(0s); now < length; now = std::max(now, schedule.next_due(now))) {
            for (const FabricSchedule::Round& round : schedule.start_due(now)) {
                FabricFindings answers;
                answers.sm_outcome = now >= sm_starts ? Fault{} : Fault{Reason::sm_silent, "silent"};
                const unsigned packets = answers.packets = now >= sm_starts && round.questions.sm_info ? 2 : 1;
                schedule.finish(round.serial, answers, now);
                load.queries.at(static_cast<size_t>(now / 1s)) += packets;
                sent += packets;
            }
            load.last_ready = std::max(load.last_ready, now);
        }
        load.most_by_one_node = std::max(load.most_by_one_node, sent);
    }
    return load;
}

struct Asking {
    explicit Asking(const std::string& rules, const FabricSchedule::Pace& pace = {})
        : settings(settings_from("[Require]\n" + rules)), schedule(settings, pace) {}

    Snapshot look(Time now) {
        Snapshot snapshot = host.look(settings);
        schedule.update(snapshot, now);
        return snapshot;
    }

    FabricSchedule::Round round_at(Time now) { return schedule.start_due(now).at(0); }

    Host host = rails(1);
    Settings settings;
    FabricSchedule schedule;
};

} // namespace

TEST_CASE("a node sends two queries a port when the SM answers") {
    CHECK(boot_storm(100, 8, 0s, 180s).most_by_one_node == 16);
}

TEST_CASE("a node sends under one query every 2 s when the SM is silent, however many ports it has") {
    CHECK(boot_storm(100, 1, forever, 10s).most_by_one_node < 5);
    CHECK(boot_storm(100, 8, forever, 60s).most_by_one_node < 30);
}

TEST_CASE("10,000 nodes spread their retries, and are all through soon after the SM starts") {
    const Load load = boot_storm(10000, 1, 30s, 40s);
    CHECK(*std::max_element(load.queries.begin() + 10, load.queries.begin() + 30) < 2500);
    CHECK(load.last_ready <= 38s);
}

TEST_CASE("the load of 10,000 nodes, for the manual", "[.load]") {
    for (const int ports : {1, 8}) {
        const Load answering = boot_storm(10000, ports, 0s, 180s);
        const Load silent = boot_storm(10000, ports, forever, 180s);
        const Load late = boot_storm(10000, ports, 60s, 180s);
        std::cout << ports << " ports, queries/s: SM answers, peak " << answering.peak() << "; SM silent, first second "
                  << silent.queries[0] << ", from 10 s mean " << silent.mean(10) << " peak " << silent.peak(10)
                  << "; SM starts at 60 s, peak " << late.peak(60) << ", all through at "
                  << format_timespan(late.last_ready - 60s) << "\n";
        CHECK(silent.mean(0) < 5000);
    }
}

TEST_CASE("nothing is asked without a rule, or of a port that is not up") {
    Asking plain("MinPorts=1");
    CHECK_FALSE(plain.look(0s).more_to_come);
    Asking early("LiveSM=yes");
    early.host.port("mlx5_0").reading.link = link_init;
    CHECK_FALSE(early.look(0s).more_to_come);
    CHECK(early.schedule.next_due(0s) == forever);
}

TEST_CASE("only what failed is asked again, and a confirmation costs the SM one query") {
    Asking node("LiveSM=yes\nReach=5");
    CHECK(node.look(0s).more_to_come);
    FabricFindings answers;
    answers.sm_outcome = Fault{};
    node.schedule.finish(node.round_at(0s).serial, answers, 1s);

    const FabricSchedule::Round retry = node.round_at(node.schedule.next_due(0s));
    CHECK(retry.questions == FabricQuestions{false, false, {{false, 5}}, false});
    answers.reach[{false, 5}] = {};
    node.schedule.finish(retry.serial, answers, 20s);
    CHECK(assess(node.look(20s), node.settings).passes());

    node.schedule.confirm({19s});
    const FabricSchedule::Round confirmation = node.round_at(20s);
    CHECK(confirmation.questions == FabricQuestions{false, true, {{false, 5}}, false});
    CHECK(node.look(20s).ports[0].confirmed_at == 0s);
    node.schedule.finish(confirmation.serial, answers, 20s);
    CHECK(node.look(21s).ports[0].confirmed_at == 20s);
    CHECK(node.schedule.next_due(21s) == forever);
}

TEST_CASE("what cannot be judged is not asked again") {
    Asking node("Neighbor=*");
    node.look(0s);
    const FabricSchedule::Round round = node.round_at(0s);
    node.schedule.finish(round.serial, {.neighbor_outcome = Fault{Reason::unsupported, "has no QP0"}}, 0s);
    CHECK(node.schedule.next_due(0s) == forever);
}

TEST_CASE("an answer from before a link changed is void") {
    Asking node("LiveSM=yes");
    node.look(0s);
    const FabricSchedule::Round round = node.round_at(0s);
    SECTION("a new SM") { node.host.port("mlx5_0").reading.link.sm_lid = 2; }
    SECTION("a flap") { ++node.host.port("mlx5_0").drops; }
    SECTION("an outage") {
        node.host.port("mlx5_0").reading.link = link_down;
        node.look(1s);
        node.host.port("mlx5_0").reading.link = link_active;
    }
    node.look(1s);
    node.round_at(1s);
    node.schedule.finish(round.serial, {.sm_outcome = Fault{}}, 1s);
    CHECK(assess(node.look(1s), node.settings).reason() == Reason::sm_silent);
}

TEST_CASE("Verbs= is tested as soon as the node is open, and on Omni-Path too") {
    Asking node("Verbs=yes\nLiveSM=yes", {.spread = 1s});
    Port& port = node.host.port("mlx5_0");
    port.omni_path = true;
    port.reading.verbs_node = "uverbs0";
    port.reading.verbs_node.fault = {Reason::no_verbs, "is closed"};
    CHECK(assess(node.look(0s), node.settings).line().starts_with("no-verbs: mlx5_0:1 is closed"));
    CHECK(node.schedule.next_due(0s) == forever);
    port.reading.verbs_node.fault = {};
    node.look(1s);
    CHECK(node.round_at(1s).questions == FabricQuestions{.verbs = true});
}

TEST_CASE("a test of Verbs= without a result is no pass") {
    Asking node("Verbs=yes");
    node.host.port("mlx5_0").reading.verbs_node = "uverbs0";
    CHECK(assess(node.look(0s), node.settings).cause.fault.awaited);
    const auto [obstacle, reason] =
        GENERATE(std::pair(Reason::none, Reason::stalled), std::pair(Reason::no_resources, Reason::no_resources));
    node.schedule.finish(node.round_at(0s).serial, {.obstacle = {obstacle}}, 8s);
    CHECK(assess(node.look(8s), node.settings).reason() == reason);
}

TEST_CASE("in an hour the monitor tests Verbs= six times, or each minute while it fails") {
    const bool asks_sm = GENERATE(false, true);
    const bool fails = GENERATE(false, true);
    Asking node(format_text("Verbs=yes\nLiveSM={}", asks_sm), {.verbs_period = 10min});
    node.host.port("mlx5_0").reading.verbs_node = "uverbs0";
    node.schedule.confirm({.every = 10s});
    node.look(0s);
    unsigned rounds = 0;
    unsigned tests = 0;
    for (Time now = 0s; now < 1h; now = node.schedule.next_due(now), ++rounds) {
        const FabricSchedule::Round round = node.round_at(now);
        tests += round.questions.verbs ? 1 : 0;
        node.schedule.finish(round.serial,
                             {.sm_outcome = Fault{}, .verbs_outcome = Fault{fails ? Reason::no_traffic : Reason::none}},
                             now);
    }
    CHECK(tests == (fails ? 60 : 6));
    CHECK(rounds == (asks_sm ? 360 : tests));
}

TEST_CASE("a pass of Verbs= does not make the monitor ask a silent SM more often") {
    const auto queries_in_an_hour = [](bool with_verbs) {
        Asking node(format_text("LiveSM=yes\nVerbs={}", with_verbs), {.verbs_period = 10min});
        node.host.port("mlx5_0").reading.verbs_node = "uverbs0";
        node.schedule.confirm({.every = 2s});
        node.look(0s);
        unsigned queries = 0;
        for (Time now = 0s; now < 1h; now = node.schedule.next_due(now), ++queries)
            node.schedule.finish(node.round_at(now).serial, {.verbs_outcome = Fault{}, .packets = 1}, now);
        return queries;
    };
    CHECK(queries_in_an_hour(true) < queries_in_an_hour(false) + 10);
}

} // namespace ib_ready
