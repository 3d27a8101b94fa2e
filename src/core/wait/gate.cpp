#include "core/wait/gate.hpp"

#include <algorithm>

namespace ibready {

Time Gate::deadline() const {
    const Time limit = settings_.timeout == 0s ? forever : settings_.timeout;
    return std::max(looks_once() ? std::min(limit, single_look_limit) : limit, restarted_ > 0s ? restarted_ + 1s : 0s);
}

Gate::Decision Gate::step(const Snapshot& snapshot, Time now) {
    const bool expired = now >= deadline();
    const Assessment fresh = assess(snapshot, settings_);
    // A read that is merely late can only hold a port back, so a pass stands, and a failure does not.
    accepted_ = snapshot.complete || fresh.passes() || (expired && !has_assessment_);
    if (accepted_) {
        assessment_ = fresh;
        has_assessment_ = true;
        if (settings_.wait && settings_.settle > 0s)
            apply_settle(snapshot, now);
        if (!looks_once())
            apply_confirmation(now);
        if (assessment_.passes())
            return Decision::open;
    } else {
        forget_broken_ports(snapshot, fresh);
    }
    if (!expired && !(looks_once() && accepted_ && !snapshot.asking))
        return Decision::keep_waiting;
    return settings_.wait ? Decision::give_up : Decision::release;
}

// What the other ports of an incomplete snapshot show is true all the same.
void Gate::forget_broken_ports(const Snapshot& snapshot, const Assessment& assessment) {
    for (size_t i = 0; i < snapshot.ports.size(); ++i)
        if (const Fault& fault = assessment.port_faults[i]; fault && fault.reason != Reason::stalled)
            baselines_.erase(snapshot.ports[i].id());
}

// Signs that a port has not been ready all the time since the last look.
std::map<std::string, Fault> Gate::disturbances(const Snapshot& snapshot) const {
    std::map<std::string, Fault> faults;
    for (const Port& port : snapshot.ports) {
        const auto before = baselines_.find(port.id());
        if (before == baselines_.end() || before->second.drops != port.drops) {
            faults[port.id()] = {Reason::settling, ""};
            continue;
        }
        const Counters risen = risen_link_errors(before->second.counters, port.reading.counters);
        if (!risen.empty())
            faults[port.id()] = {Reason::link_errors,
                                 risen.begin()->first + " of " + port.name() + " rose during Settle="};
    }
    return faults;
}

void Gate::apply_settle(const Snapshot& snapshot, Time now) {
    if (assessment_.verdict != Verdict::ready) {
        ready_since_ = forever;
        errors_ = {};
    } else if (const Assessment since_last = assess(snapshot, settings_, disturbances(snapshot));
               !since_last.passes() || ready_since_ == forever) {
        ready_since_ = now;
        errors_ = since_last.reason() == Reason::link_errors ? since_last.cause.fault : Fault{};
    }

    baselines_.clear();
    for (size_t i = 0; i < snapshot.ports.size(); ++i)
        if (const Port& port = snapshot.ports[i]; port.counted() && !assessment_.port_faults[i])
            baselines_[port.id()] = {port.drops, port.reading.counters};

    if (assessment_.verdict == Verdict::ready && now < settled_at())
        hold_back(errors_ ? errors_
                          : Fault{Reason::settling, "the ports are up, but not yet for as long as Settle= asks"});
}

// An SM that answered before a long wait for something else may have died since.
void Gate::apply_confirmation(Time now) {
    if (assessment_.verdict != Verdict::ready) {
        confirm_from_ = forever;
        return;
    }
    confirm_from_ = std::min(confirm_from_, now - 1s);
    if (confirm_(confirm_from_))
        return;
    const bool needs_sm =
        std::any_of(settings_.groups.begin(), settings_.groups.end(), [](const Group& group) { return group.live_sm; });
    hold_back({needs_sm ? Reason::sm_silent : Reason::unreachable,
               "the fabric has not confirmed its earlier answer yet", true});
}

void Gate::hold_back(Fault fault) {
    assessment_.verdict = Verdict::not_ready;
    assessment_.cause.fault = std::move(fault);
}

} // namespace ibready
