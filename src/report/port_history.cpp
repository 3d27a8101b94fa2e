#include "report/port_history.hpp"

namespace ib_ready {

static LogEntry port_entry(const Port& port, EntryKind kind, Severity severity, const std::string& what_happened) {
    const Link& link = port.reading.link;
    LogEntry entry{kind,
                   severity,
                   port.name() + " " + what_happened,
                   {"IB_DEVICE=" + port.device, format_text("IB_PORT={}", port.number)}};
    if (link.state)
        entry.fields.push_back("IB_STATE=" + state_name(*link.state));
    if (link.phys_state)
        entry.fields.push_back("IB_PHYS_STATE=" + phys_state_name(*link.phys_state));
    if (link.lid)
        entry.fields.push_back(format_text("IB_LID={}", *link.lid));
    if (link.sm_lid)
        entry.fields.push_back(format_text("IB_SM_LID={}", *link.sm_lid));
    return entry;
}

static std::string active_with_lids(const Link& link) {
    return format_text("ACTIVE, LID {}, SM LID {}", link.lid ? std::to_string(*link.lid) : "unknown",
                       link.sm_lid.value_or(0));
}

std::string port_condition(const Port& port) {
    const Link& link = port.reading.link;
    if (!link.state)
        return link_fault(port).reason == Reason::stalled ? "stalled" : "unreadable";
    if (link.state == port_state::active && !port.is_up())
        return link.is_physically_down() ? "ACTIVE without a link" : "ACTIVE without a valid SM LID";
    // A port without a link partner cycles through the other physical states, so only Disabled is worth logging.
    if (link.state == port_state::down && link.phys_state == phys_state::disabled)
        return "DOWN (Disabled)";
    return state_name(*link.state);
}

void PortHistory::log_link(const Port& port, Time now, std::vector<LogEntry>& entries) {
    const Link& link = port.reading.link;
    const bool link_up = link.phys_state ? link.phys_state == phys_state::link_up : link_up_;
    const std::string condition = port_condition(port);
    if (link_up && !link_up_)
        entries.push_back(port_entry(port, EntryKind::link_up, Severity::info, "link up"));

    if (!link.state) {
        // A read that fails or stalls does not mean that the link is lost.
        if (condition != condition_)
            entries.push_back(
                port_entry(port, EntryKind::port_state, up_ ? Severity::warning : Severity::info, "is " + condition));
    } else if (up_ && !port.is_up()) {
        lost_at_ = now;
        entries.push_back(port_entry(port, EntryKind::link_lost, Severity::warning, "link lost: now " + condition));
    } else if (!up_ && port.is_up() && lost_at_) {
        const Duration outage = now - *lost_at_;
        entries.push_back(
            port_entry(port, EntryKind::link_returned, Severity::notice,
                       "is back after an outage of " + format_timespan(outage) + ": " + active_with_lids(link)));
        entries.back().fields.push_back(format_text("IB_OUTAGE_USEC={}", outage.count()));
    } else if (!up_ && port.is_up()) {
        entries.push_back(port_entry(port, EntryKind::port_active, Severity::info, "is " + active_with_lids(link)));
    } else if (condition != condition_) {
        entries.push_back(port_entry(port, EntryKind::port_state, Severity::info, "is " + condition));
    }
    link_up_ = link_up;
    condition_ = condition;
}

void PortHistory::log_lids_and_rate(const Port& port, std::vector<LogEntry>& entries) const {
    const PortReading& before = *last_up_;
    PortReading now = port.details;
    now.link = port.reading.link;
    if (before.link.lid && now.link.lid && before.link.lid != now.link.lid)
        entries.push_back(port_entry(port, EntryKind::lid_changed, Severity::notice,
                                     format_text("LID changed from {} to {}", *before.link.lid, *now.link.lid)));
    if (before.link.sm_lid != now.link.sm_lid)
        entries.push_back(port_entry(
            port, EntryKind::sm_changed, Severity::notice,
            format_text("SM LID changed from {} to {}", before.link.sm_lid.value_or(0), now.link.sm_lid.value_or(0))));
    if (before.rate && now.rate && before.rate->mbps != now.rate->mbps) {
        const bool dropped = now.rate->mbps < before.rate->mbps;
        entries.push_back(port_entry(port, EntryKind::rate_changed, dropped ? Severity::warning : Severity::notice,
                                     format_text("rate {} from {} to {} Gb/s", dropped ? "dropped" : "rose",
                                                 format_gbps(before.rate->mbps), format_gbps(now.rate->mbps))));
        entries.back().fields.push_back("IB_RATE_GBPS=" + format_gbps(now.rate->mbps));
    }
}

void PortHistory::log_counters(const Port& port, std::vector<LogEntry>& entries) const {
    Counters risen = risen_link_errors(last_up_->counters, port.details.counters);
    if (const auto flaps = risen.extract("link_downed"))
        entries.push_back(port_entry(port, EntryKind::link_flapped, Severity::warning,
                                     format_text("flapped between two looks: link_downed rose by {}", flaps.mapped())));
    else if (port.drops > drops_)
        entries.push_back(port_entry(port, EntryKind::link_flapped, Severity::warning,
                                     "flapped: the link was lost and came back between two looks"));
    std::string list;
    for (const auto& [name, rise] : risen)
        list += format_text("{}{} +{}", list.empty() ? "" : ", ", name, rise);
    if (!list.empty())
        entries.push_back(port_entry(port, EntryKind::errors_rose, Severity::warning, "link errors rose: " + list));
}

std::vector<LogEntry> PortHistory::update(const Port& port, Time now) {
    std::vector<LogEntry> entries;
    log_link(port, now, entries);
    if (port.is_up()) {
        if (last_up_)
            log_lids_and_rate(port, entries);
        // Counters rise in any outage, and the outage has been logged already.
        if (last_up_ && up_)
            log_counters(port, entries);
        if (!last_up_ || !port.details.fault)
            last_up_ = port.details;
        last_up_->link = port.reading.link;
    }
    if (port.reading.link.state) {
        up_ = port.is_up();
        drops_ = port.drops;
    }
    return entries;
}

void PortHistory::on_adapter_gone(Time now) {
    if (up_)
        lost_at_ = now;
    up_ = link_up_ = false;
    condition_.clear();
}

} // namespace ib_ready
