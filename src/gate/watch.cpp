#include "gate/watch.hpp"

#include "gate/assess.hpp"
#include "gate/roles.hpp"
#include "gate/timing.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

static Fault as_obstacle(const Fault& starvation) {
    return starvation ? Fault{starvation.reason, "cannot be tested: " + starvation.text} : Fault{};
}

void Watch::on_timer() {
    if (system_.starvation() >= starved_after)
        jobs_.note_starvation(system_.now());
    update();
}

// A port event does not change the inventory, so the ports are read at once without a new look.
void Watch::on_port_event(const PortEvent& event) {
    const Time now = system_.now();
    for (const Port& port : inventory_.hardware.ports)
        if (event.link_lost && port.adapter == event.adapter && (event.port == 0 || event.port == port.number))
            drops_[port.id()] = {drops_[port.id()].count + 1, now};
    if (event.port == 0)
        look_by(now, "an event of a whole device");
    system_.debug("reading again: a verbs event");
    jobs_.ask_all(now);
    has_news_ = true;
    update();
}

void Watch::on_host_change() {
    constexpr Duration end_of_burst = 100ms;
    look_by(system_.now() + end_of_burst, "a device or interface has changed");
    update();
}

void Watch::on_answer(const Job::Key& key, Answer answer) {
    const Time now = system_.now();
    // A device that has gone needs a new inventory, but only once. Otherwise a dangling symbolic link under
    // --sysfs-root would cause a busy loop.
    if (const auto before = jobs_.result(key, now); answer.gone && !(before && (*before)->answer.gone))
        look_by(now, "a device has gone");
    const Vpd vpd = answer.vpd;
    if (!jobs_.finish(key, std::move(answer), now)) {
        system_.debug("the reading of " + key.second + " is set aside: it is out of date");
    } else if (vpd != Vpd::unread) {
        inventory_.hardware.functions.at(key.second).vpd = vpd;
        plan_reads(now);
    }
    has_news_ = true;
    update();
}

void Watch::on_findings(uint64_t round, FabricFindings findings) {
    keep_worst(findings.obstacle, as_obstacle(jobs_.starvation_fault(system_.now())));
    fabric_.finish(round, findings, system_.now());
    has_news_ = true;
    update();
}

// Every event handler ends by calling this function.
void Watch::update() {
    const Time now = system_.now();
    if (now >= time_after(timer_due_, starved_after))
        jobs_.note_starvation(now);
    if (now >= time_after(timer_due_, frozen_after)) {
        jobs_.start_over(now);
        look_by(now, "ib-ready was frozen");
    }

    if (now >= next_look_)
        look(now);
    jobs_.start_asked([this](const Job& job) { return system_.start_read(job); }, system_.now());

    if (has_news_)
        snapshot_at_ = std::min(snapshot_at_, jobs_.expects_quick_answer(now) ? system_.now() + slow_after : now);
    if (now >= snapshot_at_ && !hand_over(now))
        return;

    for (const FabricSchedule::Round& round : fabric_.start_due(now)) {
        if (const Fault failure = system_.start_round(round)) {
            fabric_.finish(round.serial, {.obstacle = failure}, now);
            snapshot_at_ = now;
        }
    }

    // The timer keeps running while children are busy, because a late timer is how starvation is detected.
    const Time tick = jobs_.is_busy() || fabric_.is_asking() ? now + slow_after : forever;
    timer_due_ = std::max(now, std::min({next_look_, snapshot_at_, fabric_.next_due(now), tick}));
    system_.set_timer(timer_due_);
}

void Watch::look_by(Time when, std::string_view cause) {
    if (when < next_look_)
        std::tie(next_look_, cause_of_look_) = std::pair(when, cause);
}

void Watch::look(Time now) {
    system_.debug("look: " + std::string(cause_of_look_));
    const Inventory before = std::exchange(inventory_, system_.take_inventory());
    // An inventory has only the VPD results that are already in the run record, so newer results are carried over.
    for (auto& [address, function] : inventory_.hardware.functions)
        if (const auto old = before.hardware.functions.find(address); function.vpd == Vpd::unread &&
                                                                      old != before.hardware.functions.end() &&
                                                                      old->second.identity == function.identity)
            function.vpd = old->second.vpd;
    plan_reads(system_.now());
    jobs_.ask_all(system_.now());
    looked_at_ = now;
    next_look_ = forever;
    has_news_ = true;
}

void Watch::plan_reads(Time now) {
    assign_roles(inventory_.hardware, settings_, inventory_.seen);
    jobs_.set_jobs(jobs_for(inventory_.hardware, settings_, plan_.detail_request), now);
}

// Gives the mode a snapshot. Returns whether it wants more.
bool Watch::hand_over(Time now) {
    const std::optional<Demand> demand = system_.on_snapshot(snapshot(now));
    if (!demand)
        return false;
    has_news_ = false;
    snapshot_at_ = std::min(demand->snapshot_at, jobs_.next_stall(now));
    look_by(time_after(system_.now(), plan_.period), "the timer");
    if (demand->look_at > looked_at_)
        look_by(demand->look_at, "the gate wants newer readings");
    fabric_.confirm(demand->confirm);
    return true;
}

void Watch::fill_in(Port& port, Time now) const {
    const auto reading_in = [&](const Result<const JobTracker::Finished*>& result) {
        const bool has_port = result && (*result)->answer.readings.contains(port.number);
        return has_port ? (*result)->answer.readings.at(port.number) : PortReading{.fault = result.fault};
    };
    const auto details = jobs_.result({Job::Kind::details, port.adapter}, now);
    port.details = reading_in(details);
    port.details_read_at = details ? (*details)->started : Time();
    if (!port.counted()) {
        port.reading = port.details;
        return;
    }
    const auto result = jobs_.result({Job::Kind::ports, port.adapter}, now);
    port.reading = reading_in(result);
    port.read_at = result ? (*result)->started : Time();
    if (const auto drops = drops_.find(port.id()); drops != drops_.end()) {
        port.drops = drops->second.count;
        if (port.is_up() && port.read_at < drops->second.latest)
            port.reading = {.fault = {Reason::no_link, "the link was lost after the last query", true}};
    }
    // Values that a rule has read are displayed too.
    PortReading& shown = port.details;
    shown.rate = port.reading.rate ? port.reading.rate : shown.rate;
    shown.mtu = port.reading.mtu ? port.reading.mtu : shown.mtu;
    shown.pcie = port.reading.pcie ? port.reading.pcie : shown.pcie;
    shown.firmware = port.reading.firmware ? port.reading.firmware : shown.firmware;
    shown.counters.insert(port.reading.counters.begin(), port.reading.counters.end());
}

Snapshot Watch::snapshot(Time now) {
    Snapshot snapshot = inventory_.hardware;
    const std::vector<std::string> unread = vpd_worth_reading(snapshot, !plan_.detail_request.dump.empty());
    for (const std::string& address : unread) {
        const Fault fault = jobs_.result({Job::Kind::vpd, address}, now).fault;
        snapshot.functions.at(address).vpd_fault = fault;
        snapshot.complete &= !fault.awaited;
    }
    if (!unread.empty())
        assign_roles(snapshot, settings_, inventory_.seen);

    for (Port& port : snapshot.ports) {
        if (!port.reading.fault)
            fill_in(port, now);
        snapshot.complete &= !port.counted() || !port.reading.fault.awaited;
        snapshot.more_to_come |= port.details.fault.awaited;
    }
    for (const std::string& name : interfaces_in(settings_)) {
        const auto result = jobs_.result({Job::Kind::interface, name}, now);
        if (result || result.fault)
            snapshot.interfaces[name] = result ? (*result)->answer.interface : Interface { .fault = result.fault };
        if (result)
            snapshot.interfaces_read_at = std::min(snapshot.interfaces_read_at, (*result)->started);
        snapshot.complete &= !result.fault.awaited;
    }
    snapshot.has_stalled_read = jobs_.has_stalled_read(now);
    fabric_.update(snapshot, now);
    for (Port& port : snapshot.ports)
        keep_worst(port.fabric.obstacle, as_obstacle(jobs_.starvation_fault(now)));
    return snapshot;
}

} // namespace ib_ready
