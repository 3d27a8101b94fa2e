#include "gate/look_cycle.hpp"

#include "gate/assess.hpp"
#include "rules/rule.hpp"

Actions LookCycle::step(Event event, Time now) {
    note_lost_time(event, now);
    now_ = now;
    if (now >= after(wake_at_, look_limit))
        start_over();
    std::visit([this](auto& one) { on(std::move(one)); }, event);
    advance();
    actions_.rounds = fabric_.start_due(now);

    wake_at_ = std::min(
        {state_ == State::idle ? next_look_ : forever, snapshot_due(), reads_.next_due(now), fabric_.next_due(now)});
    // Only a timer that is set can show that ib-ready is kept waiting.
    if (state_ == State::scanning || reads_.count() > 0 || fabric_.is_asking())
        wake_at_ = std::min(wake_at_, now + late_after);
    actions_.wake_at = wake_at_ = std::max(wake_at_, now);
    return std::exchange(actions_, {});
}

void LookCycle::note_lost_time(const Event& event, Time now) {
    const auto* wake = std::get_if<event::Wake>(&event);
    Duration lost = now - std::min(now, wake_at_);
    if (wake != nullptr && wake->a_worker_is_starved)
        lost = now - now_;
    else if (lost < late_after)
        lost = 0s;
    lost_time_ = std::clamp<Duration>(lost_time_ + lost - (now - now_ - lost), 0s, look_limit);
}

// ib-ready was frozen. An answer that waited for it all that time would look new.
void LookCycle::start_over() {
    reads_.forget_answers();
    cause_ = "ib-ready was frozen";
    if (state_ != State::scanning)
        begin_look();
}

Fault LookCycle::starvation() const {
    return lost_time_ < starved_after ? Fault{}
                                      : Fault{Reason::no_resources, "gets no further: ib-ready lacks processor time"};
}

// Beside a stuck adapter, the gate takes the last snapshot as it is, and calls every unread port stalled. So a look
// that has only just begun gets the time in which healthy adapters answer.
Time LookCycle::snapshot_due() const {
    const bool has_late_read = reads_.count() > reads_.count(Reads::State::slow);
    return state_ != State::idle && has_late_read ? std::max(snapshot_at_, look_began_ + late_after) : snapshot_at_;
}

void LookCycle::on(const event::Wake& wake) {
    const std::vector<std::string> aged = reads_.age(now_, wake.asleep);
    append(actions_.notes, aged);
    // A snapshot that is due may be the last, and could not wait for a new look's answers.
    if (!aged.empty() && state_ == State::idle && now_ < snapshot_at_)
        resume_look();
}

void LookCycle::on(event::Scanned scanned) {
    inventory_ = std::move(scanned.inventory);
    seen_ = std::move(scanned.seen);
    assign_roles(inventory_, settings_, seen_);
    enter(State::reading_vpd);
}

void LookCycle::on(event::Answered answered) {
    const Job::Key& key = answered.key;
    const bool was_late = reads_.state_of(key) >= Reads::State::late;
    const bool gone = answered.answer.gone;
    const Vpd vpd = answered.answer.vpd;
    if (answered.answer.read_twice)
        actions_.notes.push_back("the first reading of " + key.second +
                                 " is set aside: the link changed while it was slow");
    const std::string doubt = reads_.finish(key, std::move(answered.answer), now_);
    if (gone || !doubt.empty()) {
        actions_.notes.push_back("the reading of " + key.second +
                                 " is set aside: " + (gone ? "the device has gone" : doubt));
        overtaken_ |= gone;
        if (reads_.state_of(key) == Reads::State::answered)
            look_at(now_, "a reading was set aside");
    } else if (key.first == Job::Kind::vpd && inventory_.functions.contains(key.second)) {
        inventory_.functions.at(key.second).vpd = vpd;
        assign_roles(inventory_, settings_, seen_);
    }
    if (was_late || state_ == State::idle)
        resume_look();
}

void LookCycle::on(event::FabricAnswered answered) {
    keep_worst(answered.findings.obstacle, starvation());
    fabric_.finish(answered.serial, answered.findings, now_);
    // Between the looks of a wait, the ports' states may be a whole period old.
    if (plan_.period != forever)
        look_at(now_, "an answer from the fabric");
    else if (state_ == State::idle)
        resume_look();
}

void LookCycle::on(const event::PortChanged& change) {
    for (const Port& port : inventory_.ports) {
        if (!change.link_lost || port.adapter != change.adapter || (change.port != 0 && port.number != change.port))
            continue;
        ++drops_[port.id()];
        reads_.note_lost_link(port.adapter, port.number);
    }
    if (change.port == 0)
        rescan_at_ = {};
    look_at(now_, "a verbs event");
}

void LookCycle::on(event::Listening listening) {
    listening_ = std::move(listening.adapters);
    rescan_at_ = {};
    look_at(now_, "verbs events have begun or ended");
}

void LookCycle::on(event::HostChanged /*unused*/) {
    overtaken_ = true;
    look_at(now_ + hint_delay, "a device or interface has changed");
}

void LookCycle::on(const Demand& demand) {
    look_at(demand.look_at, demand.cause);
    snapshot_at_ = demand.snapshot_at;
    fabric_.confirm(demand.confirm);
}

void LookCycle::look_at(Time when, std::string_view cause) {
    if (when >= next_look_)
        return;
    next_look_ = when;
    cause_ = cause;
}

void LookCycle::begin_look() {
    actions_.notes.push_back("look: " + std::string(cause_));
    reads_.begin_look();
    if (state_ == State::idle)
        look_began_ = now_;
    next_look_ = forever;
    enter(std::exchange(overtaken_, false) || now_ >= rescan_at_ ? State::scanning : State::reading_vpd);
}

// Takes up the last look again, to add what a late read has brought.
void LookCycle::resume_look() {
    if (state_ == State::scanning)
        return;
    if (state_ != State::idle || !reads_.has_expired_answer(now_))
        return enter(State::reading_vpd);
    cause_ = "the other readings have grown old";
    begin_look();
}

void LookCycle::enter(State state) {
    state_ = state;
    if (state == State::scanning) {
        actions_.scan = true;
        scanned_at_ = now_;
        rescan_at_ = now_ + inventory_life;
    } else if (state == State::reading_vpd) {
        reads_.want(Job::Kind::vpd, vpd_jobs(inventory_), now_);
    } else if (state == State::reading_ports) {
        reads_.want(Job::Kind::ports, port_jobs(inventory_, settings_), now_);
        reads_.want(Job::Kind::interface, interface_jobs(inventory_, settings_), now_);
    } else if (state == State::reading_details && plan_.details.any()) {
        reads_.want(Job::Kind::details, detail_jobs(inventory_, plan_.details, reads_, now_), now_);
    }
}

void LookCycle::advance() {
    if (state_ == State::idle && now_ >= next_look_)
        begin_look();
    while (state_ != State::idle && state_ != State::scanning) {
        append(actions_.jobs, reads_.start_due(now_));
        if (reads_.count(Reads::State::slow) > 0)
            break;
        if (state_ == State::reading_details)
            end_look();
        else
            enter(state_ == State::reading_vpd ? State::reading_ports : State::reading_details);
    }
    actions_.avoid_netlink = reads_.count(Reads::State::running) < reads_.count();
    if (now_ >= snapshot_due() && state_ != State::scanning && !actions_.snapshot)
        actions_.snapshot = snapshot();
}

void LookCycle::end_look() {
    // A host that never holds still gets a verdict all the same.
    constexpr unsigned most_repeats = 3;
    if (overtaken_ && repeats_++ < most_repeats) {
        actions_.notes.emplace_back("this look is set aside: the host changed meanwhile");
        return begin_look();
    }
    repeats_ = 0;
    state_ = State::idle;
    actions_.snapshot = snapshot();
    // Only now that the gate sees such a port missing: one that is back within the look has lost its link too.
    std::erase_if(drops_, [&](const auto& drop) {
        return std::ranges::none_of(inventory_.ports, [&](const Port& port) { return port.id() == drop.first; });
    });

    const auto is_covered = [&](const Port& port) { return !port.counted() || listening_.contains(port.adapter); };
    const bool covered =
        !listening_.empty() && inventory_.pending.empty() && std::ranges::all_of(inventory_.ports, is_covered);
    const Duration period = covered ? plan_.period_with_events : plan_.period;
    // A look that takes longer than the period must not keep a processor busy.
    const Time due = std::max(after(scanned_at_, period), after(now_, period / 4));
    look_at(due, "the timer");
    rescan_at_ = std::min(rescan_at_, due);
}

Read<const Reads::Result*> LookCycle::result(const Job::Key& key) const {
    Read<const Reads::Result*> found = reads_.result(key, now_);
    if (const Fault starved = starvation(); starved && found.fault.reason == Reason::stalled)
        return Fault{starved.reason, starved.detail, found.fault.awaited};
    return found;
}

void LookCycle::fill_in(Port& port) const {
    const auto reading_in = [&](const Read<const Reads::Result*>& found) {
        return found && (*found)->answer.readings.contains(port.number) ? (*found)->answer.readings.at(port.number)
                                                                        : Reading{{}, found.fault};
    };
    if (port.counted()) {
        const auto found = result({Job::Kind::ports, port.adapter});
        port.reading = found && (*found)->is_overtaken(port.number)
                           ? Reading{{}, {Reason::no_link, "shows a link that has been lost since", true}}
                           : reading_in(found);
        port.read_at = found ? (*found)->started : Time();
        port.drops = drops_.contains(port.id()) ? drops_.at(port.id()) : 0;
    }
    if (reads_.state_of({Job::Kind::details, port.adapter}))
        port.details = reading_in(result({Job::Kind::details, port.adapter}));
    if (!port.counted())
        port.reading = port.details;
    // What a rule has read is shown too.
    Reading& shown = port.details;
    shown.rate = port.reading.rate ? port.reading.rate : shown.rate;
    shown.mtu = port.reading.mtu ? port.reading.mtu : shown.mtu;
    shown.pcie = port.reading.pcie ? port.reading.pcie : shown.pcie;
    shown.counters.insert(port.reading.counters.begin(), port.reading.counters.end());
}

Snapshot LookCycle::snapshot() {
    Snapshot snapshot = inventory_;
    const std::vector<std::string> unread = vpd_worth_reading(inventory_);
    for (const std::string& address : unread)
        snapshot.complete &=
            !(snapshot.functions.at(address).vpd_fault = result({Job::Kind::vpd, address}).fault).awaited;
    if (!unread.empty())
        assign_roles(snapshot, settings_, seen_);

    for (Port& port : snapshot.ports) {
        if (!port.reading.fault)
            fill_in(port);
        snapshot.complete &= !port.counted() || !port.reading.fault.awaited;
        snapshot.more_to_come |= port.details.fault.awaited;
    }
    for (const Job& job : interface_jobs(inventory_, settings_)) {
        const auto found = result(job.key);
        snapshot.interfaces[job.key.second] = found ? (*found)->answer.interface : Interface { .fault = found.fault };
        snapshot.complete &= !found.fault.awaited;
    }
    snapshot.overdue = reads_.has_overdue_read(now_);
    fabric_.update(snapshot, now_);
    for (Port& port : snapshot.ports)
        keep_worst(port.fabric.obstacle, starvation());
    return snapshot;
}
