#include "gate/look_cycle.hpp"

#include "catch.hpp"
#include "gate/assess.hpp"
#include "hosts.hpp"

namespace {

// A cycle whose first look has got as far as its first job.
struct Cycle {
    explicit Cycle(int ports, const Plan& plan = {.most_workers = 64}) : host(rails(ports)), cycle(settings, plan, 0s) {
        step(event::Wake{}, 0s);
    }

    void step(Event event, Time at) {
        last = cycle.step(std::move(event), now = at);
        if (last.scan)
            last = cycle.step(event::Scanned{host.hardware, {}}, at);
        append(jobs, last.jobs);
        snapshot = last.snapshot ? last.snapshot : snapshot;
    }

    // With every worker asleep in the kernel.
    void run_until(Time end, bool starved = false) {
        while (last.wake_at <= end) {
            event::Wake wake{{}, starved};
            for (const Job& job : starved ? std::vector<Job>() : jobs)
                wake.asleep.insert(job.key);
            step(wake, last.wake_at);
        }
    }

    void answer(size_t job, Time at, const Answer& answer = {{}, {{1, {link_active}}}}) {
        step(event::Answered{jobs.at(job).key, answer}, at);
    }
    [[nodiscard]] Fault fault(size_t port) const { return link_fault(snapshot.value().ports.at(port)); }

    Host host;
    Settings settings = settings_from("");
    LookCycle cycle;
    Time now{};
    Actions last;
    std::vector<Job> jobs;
    std::optional<Snapshot> snapshot;
};

const Answer no_process{{Reason::no_resources, "no process"}};

} // namespace

TEST_CASE("adapters that answer at once are read one by one, once each") {
    Cycle look(3);
    for (size_t job = 0; job < 3; ++job) {
        CHECK((look.jobs.size() == job + 1 && !look.snapshot && !look.last.avoid_netlink));
        look.answer(job, 1ms * job);
    }
    CHECK((look.snapshot.value().complete && look.jobs.size() == 3 && look.last.wake_at == forever));
}

TEST_CASE("36 slow adapters are all being read after five rounds, and stall only after 5 s") {
    Cycle look(36);
    look.run_until(5 * slow_after);
    CHECK(look.jobs.size() == 36);
    look.run_until(look_limit - 1us);
    CHECK((look.fault(0).awaited && !look.snapshot.value().complete));
    look.run_until(look_limit + 1s);
    CHECK((look.fault(35).reason == Reason::stalled && look.snapshot.value().complete));
}

TEST_CASE("an ACTIVE that a lost link has overtaken is not believed, and is read again") {
    Cycle look(1);
    look.step(event::PortChanged{look.jobs[0].key.second, 1, true}, 1ms);
    look.answer(0, 2ms);
    CHECK_THAT(look.last.notes.at(0), Has("set aside"));
    CHECK((look.fault(0).awaited && !look.snapshot.value().complete));
    look.run_until(2ms);
    look.answer(1, 3ms);
    CHECK_FALSE(look.fault(0));
}

TEST_CASE("a slow adapter is read in every look, and its last answer stands only for twice its usual time") {
    Cycle look(2, {{}, false, 100ms, 100ms, 64});
    look.run_until(500ms);
    look.answer(0, 500ms);
    look.run_until(1400ms);
    CHECK((look.jobs.size() == 3 && !look.fault(0)));
    look.run_until(1800ms);
    CHECK(look.fault(0).awaited);
}

TEST_CASE("a look during which devices change is made again, three times at most") {
    Cycle look(1);
    for (size_t job = 0; !look.snapshot; ++job) {
        look.step(event::HostChanged{}, 1ms * job);
        look.answer(job, 1ms * job);
    }
    CHECK(look.jobs.size() == 4);
}

TEST_CASE("a lost link is not forgotten when only a look that is set aside missed the adapter") {
    Cycle look(1);
    look.answer(0, 1ms);
    const Snapshot whole = std::exchange(look.host.hardware, {});
    look.cycle.step(event::PortChanged{whole.ports[0].adapter, 0, true}, 2ms);
    look.cycle.step(event::HostChanged{}, 2ms);
    look.host.hardware = whole;
    look.step(event::Scanned{}, 3ms);
    look.answer(1, 4ms);
    CHECK(look.snapshot.value().ports.at(0).drops == 1);
}

TEST_CASE("a stuck read for display holds back no port, and no later look") {
    Cycle look(1, {{.rate = true}, false, 1s, 1s, 64});
    look.answer(0, 1ms);
    look.run_until(900ms);
    CHECK((!look.fault(0) && look.snapshot.value().complete && look.snapshot.value().more_to_come));
    look.run_until(1s);
    CHECK(look.jobs.at(2).key.first == Job::Kind::ports);
}

TEST_CASE("a timer that comes late at the deadline does not throw away the answers there are") {
    const bool for_display = GENERATE(true, false);
    Cycle look(for_display ? 1 : 2, {.details = {.rate = for_display}, .most_workers = 64});
    look.step(Demand{.snapshot_at = look_limit}, 0s);
    look.answer(0, 1ms);
    look.run_until(look_limit - 1us);
    look.step(event::Wake{}, look_limit + 5ms);
    CHECK(!look.fault(0));
    CHECK((for_display || look.fault(1).reason == Reason::stalled));
}

TEST_CASE("nothing that was read before a long freeze passes") {
    Cycle look(2);
    look.step(Demand{.snapshot_at = straggler_limit}, 0s);
    look.answer(0, 1ms);
    look.run_until(GENERATE(100ms, 1000ms));
    look.snapshot.reset();
    const Time thaw = GENERATE(8s, 20s);
    if (GENERATE(true, false))
        look.answer(1, thaw);
    else
        look.step(event::Wake{}, thaw);
    look.step(event::Wake{}, thaw + late_after);
    CHECK((look.fault(0) && look.fault(1)));

    look.answer(2, thaw + 1s);
    CHECK(!look.fault(0));
}

TEST_CASE("beside a stuck adapter, a look that begins at the deadline has a moment to hear from the others") {
    const Time deadline = GENERATE(Time(2s), look_limit + 1ms);
    Cycle look(2, {.period = deadline, .most_workers = 64});
    look.step(Demand{.snapshot_at = deadline}, 0s);
    look.answer(0, 1ms);
    look.run_until(deadline - 1us);
    look.snapshot.reset();
    look.step(event::Wake{}, deadline);
    REQUIRE(!look.snapshot);
    SECTION("they answer") {
        look.answer(2, deadline + 1ms);
        CHECK((!look.fault(0) && look.fault(1).reason == Reason::stalled));
        CHECK((deadline < look_limit ? look.snapshot.value().overdue : look.snapshot.value().complete));
    }
    SECTION("they do not") {
        look.step(event::Wake{}, deadline + late_after);
        const std::string groups =
            GENERATE("[Require]\nMinPorts=all", "[Require]\nPorts=mlx5_0\n[Require b]\nPorts=mlx5_1");
        CHECK(assess(look.snapshot.value(), settings_from(groups)).cause.fault.detail ==
              "mlx5_1:1 has a read that does not return");
    }
}

TEST_CASE("a worker that cannot be had is waited for, or else blamed on ib-ready") {
    Cycle two(2);
    two.run_until(slow_after);
    two.answer(1, two.now, no_process);
    CHECK(two.jobs.size() == 2);
    two.answer(0, 100ms);
    two.answer(2, 101ms);
    CHECK((!two.fault(0) && !two.fault(1)));

    Cycle one(1);
    one.answer(0, 0s, no_process);
    one.answer(1, 0s, no_process);
    CHECK((one.fault(0).reason == Reason::no_resources && one.snapshot.value().complete));
}

TEST_CASE("time that ib-ready did not get is not the adapter's fault") {
    Cycle look(1);
    SECTION("the whole program") { look.step(event::Wake{}, 6s); }
    SECTION("its worker") { look.run_until(6s, true); }
    CHECK(look.fault(0).reason == Reason::no_resources);
}

TEST_CASE("slow adapters that share too few workers are never blamed, and get a verdict") {
    Cycle look(4, {{}, false, 75ms, 75ms, 1});
    look.run_until(1500ms);
    for (size_t job = 0; job < 8; ++job) {
        look.answer(job, 1500ms * (job + 1));
        look.step(Demand{.snapshot_at = look.now}, look.now);
        CHECK(look.fault(job % 4).reason != Reason::stalled);
        look.step(Demand{}, look.now);
        look.run_until(1500ms * (job + 2));
        for (size_t port = 0; port < 4; ++port)
            CHECK(look.fault(port).reason != Reason::stalled);
    }
    CHECK(look.snapshot.value().complete);
}
