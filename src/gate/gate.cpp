#include "gate/gate.hpp"

#include "gate/timing.hpp"

namespace ib_ready {

// The default rules pass while their values are unknown, so a pass is not final until those reads have answered.
static bool awaits_default_rules(const Snapshot& snapshot, const Settings& settings) {
    const auto is_awaited = [](const Port& port) { return port.counted() && port.details.fault.awaited; };
    return settings.requires_what_has_worked && std::ranges::any_of(snapshot.ports, is_awaited);
}

Gate::Step Gate::step(const Snapshot& snapshot, Time now) {
    Assessment fresh = assess(snapshot, settings_);
    follow_streaks(snapshot, fresh, now);
    const bool is_over = now >= terms_.deadline || (terms_.single_look && ends_single_look(snapshot, fresh, now));

    Step step;
    // A port whose answer is awaited counts as not ready. So a pass is final even if some ports have not answered. A
    // failure is not final, because those ports may still be ready.
    const bool is_final = fresh.passes() ? !awaits_default_rules(snapshot, settings_) : snapshot.complete;
    step.accepted = is_over || (!terms_.single_look && is_final);
    if (step.accepted) {
        assessment_ = std::move(fresh);
        state_ = next_state(snapshot, now);
        accepted_at_ = now;
        new_errors_ = {};
    }

    if (step.accepted && state_ == State::passed)
        step.decision = Decision::open;
    else if (is_over)
        step.decision = Decision::give_up;

    step.demand.snapshot_at =
        std::min(terms_.deadline, now < terms_.deadline_if_passing ? terms_.deadline_if_passing : forever);
    if (state_ == State::settling) {
        step.demand.look_at = settled_at_;
        step.demand.confirm.every = FabricSchedule::confirmation_period;
    } else if (state_ == State::confirming) {
        step.demand.look_at = confirming_from_;
        step.demand.confirm.since = fabric_passes_since_;
    }
    return step;
}

bool Gate::ends_single_look(const Snapshot& snapshot, const Assessment& fresh, Time now) const {
    if (fresh.passes() && now >= terms_.deadline_if_passing)
        return true;
    return snapshot.complete && !snapshot.more_to_come && (terms_.ends_on_stall || !snapshot.has_stalled_read);
}

// This also runs for a snapshot that is not accepted, because the answers that it does have are valid.
void Gate::follow_streaks(const Snapshot& snapshot, const Assessment& fresh, Time now) {
    decltype(streaks_) kept;
    for (size_t group = 0; group < fresh.groups.size(); ++group) {
        for (const size_t index : fresh.groups[group].ready) {
            const Port& port = snapshot.ports[index];
            Streak& streak = kept[{group, port.id()}] = {now, port.drops, port.reading.counters};
            const auto before = streaks_.find({group, port.id()});
            // A port has just come up. The others' answers may be from before that, so confirm() starts again.
            if (before == streaks_.end() || before->second.drops != port.drops)
                confirming_from_ = now;
            else if (const Counters risen = risen_link_errors(before->second.counters, streak.counters); !risen.empty())
                new_errors_ = fault_about(port.name(), Reason::link_errors,
                                          "had a rise of " + risen.begin()->first + " during Settle=");
            else
                streak.since = before->second.since;
        }
        // A port keeps its streak while its answer is awaited.
        for (const Port& port : snapshot.ports)
            if (port.reading.fault.awaited)
                kept.insert(streaks_.extract({group, port.id()}));
    }
    streaks_ = std::move(kept);
}

// Returns null if each group has enough ready ports that also pass `test`. Otherwise returns a port that fails it.
template <typename Test> const Port* Gate::missing_port(const Snapshot& snapshot, Test test) const {
    for (size_t group = 0; group < assessment_.groups.size(); ++group) {
        const GroupResult& result = assessment_.groups[group];
        const auto passes = [&](size_t index) { return test(snapshot.ports[index], group); };
        if (std::cmp_less(std::ranges::count_if(result.ready, passes), result.needed_ports))
            return &snapshot.ports[*std::ranges::find_if_not(result.ready, passes)];
    }
    return nullptr;
}

Gate::State Gate::next_state(const Snapshot& snapshot, Time now) {
    if (!assessment_.passes())
        return State::not_ready;
    // Only the monitor goes on after a pass, and it needs no new proof while the host stays ready.
    if (assessment_.verdict == Verdict::no_infiniband || state_ == State::passed)
        return State::passed;
    if (terms_.single_look && !terms_.fails_unsettled)
        return State::passed;

    const Fault unsettled = settings_.settle > 0s ? settle(snapshot, now) : Fault{};
    const Fault fault = unsettled ? unsettled : confirm(snapshot, now);
    if (!fault)
        return State::passed;
    assessment_.verdict = Verdict::not_ready;
    assessment_.cause.fault = fault;
    return unsettled ? State::settling : State::confirming;
}

// Returns a fault until the host has been ready for as long as Settle= requires.
Fault Gate::settle(const Snapshot& snapshot, Time now) {
    // A spare port may replace another port, as long as the group always had enough ready ports.
    const auto is_unbroken = [&](const Port& port, size_t group) {
        return streaks_.at({group, port.id()}).since <= accepted_at_;
    };
    if (state_ == State::not_ready || missing_port(snapshot, is_unbroken) != nullptr) {
        settled_at_ = time_after(now, settings_.settle);
        cause_of_restart_ = state_ == State::not_ready ? Fault{} : new_errors_;
    }
    if (missing_port(snapshot, [&](const Port& port, size_t) { return port.read_at >= settled_at_; }) == nullptr)
        return {};
    return cause_of_restart_ ? cause_of_restart_
                             : Fault{Reason::settling, "the ports are up, but not yet for as long as Settle= asks"};
}

static Reason reason_for_silence(const FabricFindings& fabric) {
    if (fabric.sm_outcome)
        return Reason::sm_silent;
    return fabric.reach.empty() ? Reason::no_traffic : Reason::unreachable;
}

// Returns a fault if an answer is too old to open the gate.
//
// All needed ports were found ready before `confirming_from_`. If they are found ready again after that moment, they
// were ready at the same time. The moment moves only when a port comes up, so even a very slow answer counts.
Fault Gate::confirm(const Snapshot& snapshot, Time now) {
    if (state_ != State::confirming)
        confirming_from_ = now;
    fabric_passes_since_ = std::min(confirming_from_, now - terms_.fabric_pass_life);

    const auto is_read = [&](const Port& port, size_t) {
        return std::min(port.read_at, snapshot.interfaces_read_at) >= confirming_from_ - slow_after;
    };
    const Port* port = missing_port(snapshot, [&](const Port& one, size_t group) {
        return is_read(one, group) && one.confirmed_at >= fabric_passes_since_;
    });
    if (port == nullptr)
        return {};
    if (is_read(*port, 0))
        return Fault{reason_for_silence(port->fabric), "has passed a test, which is being repeated", true}.about(
            port->name());
    return Fault{Reason::settling, "is up, and is being read once more", true}.about(port->name());
}

} // namespace ib_ready
