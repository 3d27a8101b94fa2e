#include "gate/gate.hpp"

static Reason unconfirmed(const std::vector<Port>& ports) {
    if (std::ranges::any_of(ports, [](const Port& port) { return port.fabric.sm_outcome.has_value(); }))
        return Reason::sm_silent;
    const bool has_peers = std::ranges::any_of(ports, [](const Port& port) { return !port.fabric.reach.empty(); });
    return has_peers ? Reason::unreachable : Reason::no_traffic;
}

Gate::Step Gate::step(const Snapshot& snapshot, Time now) {
    Assessment fresh = assess(snapshot, settings_);
    if (settings_.settle > 0s)
        follow_runs(snapshot, fresh, now);
    const bool over = now >= terms_.deadline || (terms_.single_look && is_last_look(snapshot, fresh, now));

    Step step;
    step.demand.snapshot_at = terms_.deadline;
    if (terms_.single_look && now < straggler_limit)
        step.demand.snapshot_at = std::min(terms_.deadline, straggler_limit);
    // A port whose read is awaited counts as not ready. So a pass without it stands, and a failure does not.
    step.accepted =
        terms_.single_look
            ? over
            : snapshot.complete || fresh.passes() ||
                  (over && (state_ == State::first_look || snapshot.overdue || fresh.reason() == Reason::no_resources));
    if (step.accepted) {
        assessment_ = std::move(fresh);
        state_ = next_state(snapshot, now);
        accepted_at_ = now;
        new_errors_ = {};
    }

    if (step.accepted && state_ == State::passed)
        step.decision = Decision::open;
    else if (over)
        step.decision = Decision::give_up;
    if (state_ == State::settling) {
        step.demand.look_at = now < settled_at_ ? settled_at_ : forever;
        step.demand.confirm.every = confirmation_period;
    } else if (state_ == State::confirming) {
        step.demand.confirm.since = confirm_since_;
    }
    return step;
}

bool Gate::is_last_look(const Snapshot& snapshot, const Assessment& fresh, Time now) const {
    if (fresh.passes() && terms_.outwaits_stalls == Terms::Stalls::if_needed && now >= straggler_limit)
        return true;
    const auto has_stalled = [&](const Port& port) {
        return fresh.fault_of(port).reason == Reason::stalled ||
               (terms_.outwaits_stalls == Terms::Stalls::always && port.details.fault.reason == Reason::stalled);
    };
    return snapshot.complete && !snapshot.more_to_come &&
           (terms_.outwaits_stalls == Terms::Stalls::end_it || std::ranges::none_of(snapshot.ports, has_stalled));
}

// On every snapshot: what an incomplete one shows of the other ports is true all the same.
void Gate::follow_runs(const Snapshot& snapshot, const Assessment& fresh, Time now) {
    decltype(runs_) kept;
    for (size_t group = 0; group < fresh.groups.size(); ++group) {
        for (const size_t index : fresh.groups[group].ready) {
            const Port& port = snapshot.ports[index];
            Run& run = kept[{group, port.id()}] = {now, port.drops, port.reading.counters};
            const auto before = runs_.find({group, port.id()});
            if (before == runs_.end() || before->second.drops != port.drops)
                continue;
            if (const Counters risen = risen_link_errors(before->second.counters, run.counters); risen.empty())
                run.since = before->second.since;
            else
                new_errors_ = {Reason::link_errors,
                               port.name() + " had a rise of " + risen.begin()->first + " during Settle="};
        }
        for (const size_t index : fresh.groups[group].unread)
            kept.insert(runs_.extract({group, snapshot.ports[index].id()}));
    }
    runs_ = std::move(kept);
}

// Whether each group has enough ready ports that also pass `test`.
template <typename Test> bool Gate::groups_have(Test test) const {
    for (size_t group = 0; group < assessment_.groups.size(); ++group) {
        const GroupResult& result = assessment_.groups[group];
        if (std::cmp_less(std::ranges::count_if(result.ready, [&](size_t port) { return test(group, port); }),
                          result.wanted_ports))
            return false;
    }
    return true;
}

Gate::State Gate::next_state(const Snapshot& snapshot, Time now) {
    if (assessment_.verdict != Verdict::ready)
        return assessment_.passes() ? State::passed : State::not_ready;
    const std::vector<Port>& ports = snapshot.ports;

    if (settings_.settle > 0s) {
        // A spare port may take over from another, as long as the group was never short.
        const auto unbroken = [&](size_t group, size_t port) {
            return runs_.at({group, ports[port].id()}).since <= accepted_at_;
        };
        if (state_ < State::settling || !groups_have(unbroken)) {
            settled_at_ = after(now, settings_.settle);
            errors_ = state_ < State::settling ? Fault{} : new_errors_;
        }
        if (!groups_have([&](size_t, size_t port) { return ports[port].read_at >= settled_at_; }))
            return hold_back(State::settling, errors_
                                                  ? errors_
                                                  : Fault{Reason::settling,
                                                          "the ports are up, but not yet for as long as Settle= asks"});
    }

    // An SM that answered before a long wait for something else may have died since. A pass that was asked for in
    // this state does not age, or slow reads could keep the gate shut.
    if (state_ != State::confirming)
        confirming_from_ = now;
    confirm_since_ = std::min(confirming_from_, now - confirmation_life);
    if (terms_.single_look ||
        groups_have([&](size_t, size_t port) { return ports[port].confirmed_at >= confirm_since_; }))
        return State::passed;
    return hold_back(State::confirming, {unconfirmed(ports), "an earlier answer has not been confirmed yet", true});
}

Gate::State Gate::hold_back(State state, Fault fault) {
    assessment_.verdict = Verdict::not_ready;
    assessment_.cause.fault = std::move(fault);
    return state;
}
