#include "gate/gate.hpp"

#include "catch.hpp"
#include "gate/timing.hpp"
#include "hosts.hpp"

namespace ib_ready {

namespace {

using Decision = Gate::Decision;

const PortReading late_reading{{}, {Reason::stalled, "does not return", true}};

struct Waiting {
    Waiting(int ports, const std::string& text, const Terms& terms = {.deadline = 180s})
        : host(rails(ports)), settings(settings_from(text)), gate(settings, terms) {}

    Decision at(Time now) {
        for (Port& port : host.hardware.ports)
            port.read_at = port.device == slow ? port.read_at : now;
        return (step = gate.step(host.look(settings), now)).decision;
    }
    [[nodiscard]] Reason reason() const { return gate.assessment().reason(); }

    Host host;
    Settings settings;
    Gate gate;
    Gate::Step step;
    // The device whose reading at() leaves as old as it is.
    std::string slow;
};

} // namespace

TEST_CASE("the gate waits through every reason, and opens on ready") {
    Waiting wait(0, "");
    wait.host.add_function("0000:10:00.0");
    CHECK(wait.at(0s) == Decision::keep_waiting);
    wait.host.add("mlx5_0").reading.link = link_init;
    CHECK(wait.at(120s) == Decision::keep_waiting);
    wait.host.port("mlx5_0").reading.link = link_active;
    CHECK(wait.at(179s) == Decision::open);
}

TEST_CASE("a host without InfiniBand passes at once, whatever Settle= says") {
    CHECK(Waiting(0, "[Gate]\nSettle=1min").at(0s) == Decision::open);
}

TEST_CASE("how a wait that is not ready ends") {
    const auto decision = [](const Terms& terms, Time now) {
        return Waiting(0, "[Gate]\nInfiniBand=required", terms).at(now);
    };
    CHECK(decision({180s}, 180s - 1us) == Decision::keep_waiting);
    CHECK(decision({180s}, 180s) == Decision::give_up);
    CHECK(decision({.deadline = 5s, .single_look = true}, 0s) == Decision::give_up);
    CHECK(decision({forever}, 1000000h) == Decision::keep_waiting);
}

TEST_CASE("a single look waits for a late read, but not for long if it passes anyway") {
    for (const auto& [ports, end] : {std::pair("1", passing_check_limit), std::pair("2", check_limit)}) {
        Waiting look(2, std::string("[Require]\nMinPorts=") + ports,
                     {.deadline = check_limit, .single_look = true, .deadline_if_passing = passing_check_limit});
        look.host.port("mlx5_1").reading = late_reading;
        look.host.hardware.complete = false;
        CHECK(look.at(end - 1us) == Decision::keep_waiting);
        CHECK(look.step.demand.snapshot_at == end);
        CHECK(look.at(end) == (end == check_limit ? Decision::give_up : Decision::open));
    }
}

TEST_CASE("Settle= ends when one group needs a port that another rejects") {
    Waiting wait(2, "[Gate]\nSettle=10s\n[Require fast]\nMinRate=200\n[Require storage]\nPorts=mlx5_1");
    wait.host.port("mlx5_1").reading.rate = Rate{100000, ""};
    wait.at(0s);
    CHECK(wait.step.demand.look_at == 10s);
    CHECK(wait.at(10s) == Decision::open);
}

TEST_CASE("a break starts Settle= again") {
    Waiting wait(1, "[Gate]\nSettle=10s");
    CHECK(wait.at(0s) == Decision::keep_waiting);
    CHECK(wait.reason() == Reason::settling);
    Port& port = wait.host.port("mlx5_0");
    SECTION("one that a look sees") {
        port.reading.link = link_down;
        wait.at(4s);
        port.reading.link = link_active;
    }
    SECTION("one during the late read of another adapter") {
        Host late = rails(2);
        late.port("mlx5_0").reading.link = link_down;
        late.port("mlx5_1").reading = late_reading;
        late.hardware.complete = false;
        wait.gate.step(late.look(wait.settings), 4s);
    }
    SECTION("one that only an event told") { ++port.drops; }
    wait.at(5s);
    CHECK(wait.at(14s) == Decision::keep_waiting);
    CHECK(wait.at(15s) == Decision::open);
}

TEST_CASE("rising link errors start Settle= again; a reset, or errors on a spare port, do not") {
    Waiting wait(2, "[Gate]\nSettle=10s\n[Require]\nPorts=mlx5_0");
    Counters& needed = wait.host.port("mlx5_0").reading.counters;
    Counters& spare = wait.host.port("mlx5_1").reading.counters;
    needed = spare = {{"symbol_error", 5}};
    wait.at(0s);
    ++needed["symbol_error"];
    wait.at(5s);
    needed["symbol_error"] = 0;
    ++spare["symbol_error"];
    CHECK(wait.at(14s) == Decision::keep_waiting);
    CHECK(wait.reason() == Reason::link_errors);
    CHECK(wait.at(15s) == Decision::open);
}

TEST_CASE("a port that has not answered yet hides no healthy one, and fails no wait") {
    Waiting any(2, "");
    any.host.port("mlx5_1").reading = late_reading;
    any.host.hardware.complete = false;
    CHECK(any.at(0s) == Decision::open);

    Waiting both(0, "[Require]\nMinPorts=2");
    both.host = any.host;
    CHECK(both.at(0s) == Decision::keep_waiting);
    CHECK_FALSE(both.step.accepted);
}

TEST_CASE("an overdue port does not start Settle= again, but an overdue interface, which may hide a failure, does") {
    Waiting wait(2, "[Gate]\nSettle=10s\n[Require]\nMinPorts=2\nInterface=ib0:carrier");
    wait.host.hardware.interfaces["ib0"] = {.present = true, .carrier = true};
    const Host healthy = wait.host;
    wait.at(0s);
    const bool of_port = GENERATE(true, false);
    (of_port ? wait.host.port("mlx5_1").reading.fault : wait.host.hardware.interfaces["ib0"].fault) =
        late_reading.fault;
    wait.host.port("mlx5_1").reading.link = of_port ? Link{} : link_active;
    wait.host.hardware.complete = false;
    CHECK(wait.at(10s) == Decision::keep_waiting);
    wait.host = healthy;
    CHECK(wait.at(11s) == (of_port ? Decision::open : Decision::keep_waiting));
}

TEST_CASE("an old reading opens the gate only once it is repeated, however long that takes") {
    Waiting wait(2, "[Require]\nMinPorts=2");
    wait.slow = "mlx5_1";
    CHECK(wait.at(6s) == Decision::keep_waiting);
    CHECK((wait.step.demand.look_at == 6s && wait.reason() == Reason::settling));
    wait.host.port("mlx5_1").read_at = 6s;
    SECTION("the others stay up") { CHECK(wait.at(60s) == Decision::open); }
    SECTION("another has come back meanwhile") {
        ++wait.host.port("mlx5_0").drops;
        CHECK(wait.at(60s) == Decision::keep_waiting);
        CHECK(wait.step.demand.look_at == 60s);
    }
}

TEST_CASE("an old reading of an interface is repeated too") {
    Waiting wait(1, "");
    wait.host.hardware.interfaces_read_at = 1s;
    CHECK(wait.at(3s) == Decision::keep_waiting);
    wait.host.hardware.interfaces_read_at = 3s;
    CHECK(wait.at(4s) == Decision::open);
}

TEST_CASE("a host that has passed needs no new proof while it stays ready") {
    Waiting monitor(1, "", {});
    CHECK(monitor.at(0s) == Decision::open);
    monitor.slow = "mlx5_0";
    CHECK(monitor.at(10s) == Decision::open);
}

TEST_CASE("at the deadline, a lack of resources is not hidden behind an older verdict") {
    Waiting wait(1, "");
    wait.host.port("mlx5_0").reading.link = link_down;
    wait.at(0s);
    wait.host.port("mlx5_0").reading = {{}, {Reason::no_resources, "gets no further", true}};
    wait.host.hardware.complete = false;
    wait.at(180s);
    CHECK(wait.reason() == Reason::no_resources);
}

TEST_CASE("a pass that grows old while another port is being confirmed does not open the gate") {
    Waiting wait(2, "[Require all]\nMinPorts=2\n[Require sm]\nMinPorts=2\nLiveSM=yes");
    for (Port& port : wait.host.hardware.ports)
        port.fabric.sm_outcome = Fault{};
    wait.host.port("mlx5_0").confirmed_at = 1s;
    wait.host.port("mlx5_1").confirmed_at = 29500ms;
    CHECK(wait.at(30s) == Decision::keep_waiting);
    wait.host.port("mlx5_0").confirmed_at = 30s;
    CHECK(wait.at(31s) == Decision::keep_waiting);
    wait.host.port("mlx5_1").confirmed_at = 31s;
    CHECK(wait.at(35s) == Decision::open);
}

TEST_CASE("an old answer from the SM is confirmed before the gate opens") {
    Waiting wait(1, "[Require]\nLiveSM=yes");
    wait.host.port("mlx5_0").fabric.sm_outcome = Fault{};
    wait.host.port("mlx5_0").confirmed_at = 1s;
    CHECK(wait.at(30s) == Decision::keep_waiting);
    CHECK(wait.reason() == Reason::sm_silent);
    CHECK(wait.step.demand.confirm.since == 29s);
    wait.host.port("mlx5_0").confirmed_at = 30s;
    CHECK(wait.at(33s) == Decision::open);
}

} // namespace ib_ready
