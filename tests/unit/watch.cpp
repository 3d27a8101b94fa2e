#include "gate/watch.hpp"

#include "catch.hpp"
#include "gate/assess.hpp"
#include "gate/timing.hpp"
#include "hosts.hpp"

namespace ib_ready {

namespace {

// A watch that has made its first look.
struct Watched : System {
    explicit Watched(int ports, const Plan& plan = {}, size_t most_workers = 64)
        : host(rails(ports)), workers(most_workers), watch(settings, plan, *this) {
        for (Port& port : host.hardware.ports)
            port.reading = port.details = {};
        watch.on_timer();
    }

    Time now() override { return clock; }
    void set_timer(Time when) override { timer = when; }
    Inventory take_inventory() override { return {host.hardware}; }
    Fault start_read(const Job& job) override {
        if (workers == 0)
            return {Reason::no_resources, "no process"};
        --workers;
        jobs.push_back(job);
        return {};
    }
    Fault start_round(const FabricSchedule::Round& /*round*/) override { return {}; }
    Duration starvation() override { return children_starved_for; }
    std::optional<Demand> on_snapshot(Snapshot taken) override {
        snapshot = std::move(taken);
        ++snapshots;
        return demand;
    }
    void debug(const std::string& /*note*/) override {}

    void run_until(Time end) {
        while (timer <= end) {
            clock = timer;
            watch.on_timer();
        }
        clock = end;
    }

    void answer(size_t job, Time at, const Answer& answer = {.readings = {{1, {link_active}}}}) {
        run_until(at);
        ++workers;
        watch.on_answer(Job::Key(jobs.at(job).key), answer);
    }

    [[nodiscard]] Fault fault(size_t port) const { return link_fault(snapshot.ports.at(port)); }

    Host host;
    Settings settings = settings_from("");
    size_t workers;
    Time clock{};
    Time timer{};
    Duration children_starved_for{};
    Demand demand;
    std::vector<Job> jobs;
    Snapshot snapshot;
    unsigned snapshots = 0;
    Watch watch;
};

} // namespace

TEST_CASE("all adapters are read at once, once each, and give one snapshot") {
    Watched host(3);
    for (size_t job = 0; job < 3; ++job) {
        CHECK((host.jobs.size() == 3 && host.snapshots == 0));
        host.answer(job, 1ms * job);
    }
    CHECK((host.snapshots == 1 && host.snapshot.complete && host.jobs.size() == 3 && host.timer == forever));
}

TEST_CASE("more adapters than workers take turns, and give one snapshot") {
    Watched host(200, {}, 8);
    for (size_t job = 0; job < 200; ++job)
        host.answer(job, 100us * job);
    CHECK((host.snapshots == 1 && !host.fault(199)));
}

TEST_CASE("a stuck adapter is waited for once, is read once, and stalls after 5 s") {
    Watched host(2, {.period = 1s});
    host.answer(1, 1ms);
    host.run_until(slow_after);
    CHECK((host.snapshots == 1 && host.fault(0).awaited && !host.fault(1) && !host.snapshot.complete));
    host.answer(2, slow_after + 1001ms);
    CHECK((host.snapshots == 2 && host.jobs.at(2) == host.jobs.at(1)));
    host.run_until(stalled_after - 1us);
    CHECK(host.fault(0).awaited);
    host.run_until(stalled_after);
    CHECK((host.fault(0).reason == Reason::stalled && !host.fault(0).awaited && host.snapshot.has_stalled_read));
    CHECK(std::ranges::count(host.jobs, host.jobs.at(0)) == 1);
}

TEST_CASE("an answer stands until the next read is overdue, which later stalls") {
    const Duration took = GENERATE(1ms, 6000ms);
    Watched host(1, {.period = 1ms});
    host.answer(0, took);
    host.run_until(2 * took + overdue_after - 1ms);
    CHECK((!host.fault(0) && host.snapshot.ports[0].read_at == 0s));
    host.run_until(2 * took + overdue_after + 2 * slow_after);
    CHECK(host.fault(0).awaited);
    host.run_until(2 * took + stalled_after + 1ms);
    CHECK((host.fault(0).reason == Reason::stalled && !host.fault(0).awaited));
}

TEST_CASE("an ACTIVE from before a lost link is not believed, and is read again") {
    Watched host(1);
    host.run_until(1ms);
    host.watch.on_port_event({host.jobs[0].key.second, 1, true});
    host.answer(0, 2ms);
    host.run_until(1s);
    CHECK((host.fault(0).awaited && !host.snapshot.complete));
    host.answer(1, 1s);
    CHECK((!host.fault(0) && host.snapshot.ports[0].drops == 1));
}

TEST_CASE("the answer of a device that has changed, or gone and returned, is dropped") {
    Watched host(1, {.period = 1s});
    const Snapshot whole = host.host.hardware;
    SECTION("renamed") { host.host.port("mlx5_0").device = "ibp16s0"; }
    SECTION("gone and returned") {
        host.host.hardware = {};
        host.run_until(1500ms);
        host.host.hardware = whole;
    }
    host.answer(0, 3s);
    host.run_until(4s);
    CHECK((host.fault(0).awaited && host.jobs.size() == 2));
}

TEST_CASE("a device that has gone brings one look, and no more") {
    Watched host(1);
    const Answer gone{.readings = {{1, {.fault = {Reason::unreadable, "fails"}}}}, .gone = true};
    host.answer(0, 1ms, gone);
    CHECK(host.snapshots == 0);
    host.answer(1, 2ms, gone);
    CHECK((host.jobs.size() == 2 && host.fault(0).reason == Reason::unreadable));
}

TEST_CASE("VPD is read before the port, and only once though a look comes before any snapshot") {
    Watched host(0);
    host.host.add("mlx5_0").reading = {};
    PciFunction& function = host.host.hardware.functions.begin()->second;
    function.vpd = Vpd::unread;
    function.identity = "7";
    host.watch.on_host_change();
    host.run_until(110ms);
    REQUIRE(host.jobs.size() == 1);
    host.answer(0, 110ms, {.vpd = Vpd::ordinary});
    host.watch.on_host_change();
    host.answer(1, 250ms);
    CHECK(std::ranges::count(host.jobs, host.jobs.at(0)) == 1);
    CHECK(host.jobs.at(1).key.first == Job::Kind::ports);
}

TEST_CASE("a stuck read for display holds back no port, and no later look") {
    Watched host(1, {.detail_request = {.rate = true}, .period = 1s});
    host.answer(0, 1ms);
    host.run_until(900ms);
    CHECK((!host.fault(0) && host.snapshot.complete && host.snapshot.more_to_come));
    host.run_until(2s);
    CHECK(host.jobs.at(2).key.first == Job::Kind::ports);
}

TEST_CASE("a look that the gate demands is made once") {
    Watched host(1);
    host.demand.look_at = 1s;
    host.answer(0, 1ms);
    host.answer(1, 1001ms);
    CHECK((host.snapshot.ports[0].read_at == 1s && host.timer == forever));
}

TEST_CASE("nothing that was read before a long freeze passes") {
    Watched host(2);
    host.answer(0, 1ms);
    host.run_until(GENERATE(100ms, 1000ms));
    const Time thaw = host.clock = host.timer = GENERATE(8s, 20s);
    if (GENERATE(true, false))
        host.watch.on_answer(host.jobs[1].key, {.readings = {{1, {link_active}}}});
    host.run_until(thaw + slow_after);
    CHECK((host.fault(0).reason == Reason::no_resources && host.fault(1).reason == Reason::no_resources));
    host.answer(2, thaw + 1s);
    CHECK(!host.fault(0));
}

TEST_CASE("time that ib-ready did not get is not the adapter's fault, until 5 s later") {
    Watched host(1, {.period = 1s});
    SECTION("the whole program") { host.timer = 2s; }
    SECTION("its worker") { host.children_starved_for = starved_after; }
    host.run_until(2s);
    host.children_starved_for = 0s;
    host.run_until(6s);
    CHECK(host.fault(0).reason == Reason::no_resources);
    host.run_until(9s);
    CHECK(host.fault(0).reason == Reason::stalled);
}

TEST_CASE("a worker that cannot be had is waited for, and its lack is not the adapter's fault") {
    Watched host(1, {}, 0);
    host.run_until(stalled_after);
    CHECK((host.fault(0).reason == Reason::no_resources && host.snapshot.complete));
    host.workers = 1;
    host.answer(0, 6s);
    CHECK(!host.fault(0));
}

TEST_CASE("a read that has waited for a worker is blamed only when it has run for as long") {
    Watched host(2, {.period = 100ms}, 1);
    host.answer(0, 3s);
    host.run_until(5500ms);
    CHECK(host.fault(1).reason == Reason::no_resources);
    host.run_until(6500ms);
    CHECK(host.fault(1).reason == Reason::stalled);
}

} // namespace ib_ready
