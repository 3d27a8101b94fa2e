#include "report/change_log.hpp"

namespace ib_ready {

constexpr int burst = 15;
constexpr Duration refill_period = 30s;
// A removed adapter is remembered, so that the length of the outage can be logged if the adapter returns.
constexpr size_t max_gone_adapters = 64;

static LogEntry device_entry(EntryKind kind, Severity severity, const std::string& device, const std::string& message) {
    return {kind, severity, message, {"IB_DEVICE=" + device}};
}

bool ChangeLog::RateLimit::take(Time now) {
    const Time full_at = std::max(full_at_, now) + refill_period;
    if (full_at > now + burst * refill_period)
        return false;
    full_at_ = full_at;
    return true;
}

void ChangeLog::log(const std::string& device, LogEntry entry, Time now) {
    RateLimit& limit = rate_limits_[{device, entry.kind == EntryKind::errors_rose}];
    if (limit.suppressed == 0 && limit.take(now))
        entries_.push_back(std::move(entry));
    else if (limit.suppressed++ == 0 && !limit.suppression_logged) {
        limit.suppression_logged = true;
        entries_.push_back(device_entry(EntryKind::suppressed, Severity::warning, device,
                                        device + " changes too often; further changes are summed up every " +
                                            format_timespan(refill_period)));
    }
}

void ChangeLog::log_arrival(Adapter& adapter, const Port& port, Time now) {
    if (!adapter.present) {
        const std::string place = port.pci.empty() ? "" : " at " + port.pci;
        const std::string role =
            port.counted() ? "" : format_text(", {} not counted: {}", port.name(), role_name(port.role));
        log(port.device,
            device_entry(EntryKind::adapter_seen, Severity::info, port.device,
                         "adapter " + port.device + " seen" + place + role),
            now);
    } else if (adapter.name != port.device) {
        log(port.device,
            device_entry(EntryKind::adapter_renamed, Severity::info, port.device,
                         "adapter " + adapter.name + " renamed to " + port.device),
            now);
    }
    adapter.name = port.device;
    adapter.present = true;
}

void ChangeLog::log_departures(Time now) {
    std::multimap<uint64_t, std::string> gone;
    for (auto& [id, adapter] : adapters_) {
        if (adapter.last_look == looks_)
            continue;
        gone.emplace(adapter.last_look, id);
        if (!std::exchange(adapter.present, false))
            continue;
        log(adapter.name,
            device_entry(EntryKind::adapter_gone, Severity::warning, adapter.name,
                         "adapter " + adapter.name + " is gone"),
            now);
        for (auto& [number, history] : adapter.ports)
            history.on_adapter_gone(now);
    }
    for (; gone.size() > max_gone_adapters; gone.erase(gone.begin()))
        adapters_.erase(gone.begin()->second);
}

void ChangeLog::log_suppressed(const Snapshot& snapshot, Time now) {
    for (auto& [key, limit] : rate_limits_) {
        if (limit.suppressed == 0 || !limit.take(now))
            continue;
        const auto& [device, is_for_counters] = key;
        std::vector<std::string> conditions;
        for (const Port& port : snapshot.ports)
            if (port.device == device && port.counted())
                conditions.push_back(port.name() + " is " + port_condition(port));
        entries_.push_back(
            device_entry(EntryKind::suppressed, Severity::warning, device,
                         format_text("{} had {} more {}; now {}", device, std::exchange(limit.suppressed, 0),
                                     is_for_counters ? "rises in link errors" : "changes",
                                     conditions.empty() ? "it has no counted port" : join(conditions, ", "))));
    }
    std::erase_if(rate_limits_, [&](const auto& item) { return item.second.is_full(now); });
}

std::vector<LogEntry> ChangeLog::changes(const Snapshot& snapshot, Time now) {
    if (snapshot.has_no_inventory)
        return {};
    ++looks_;
    for (const Port& port : snapshot.ports) {
        Adapter& adapter = adapters_[port.adapter];
        adapter.last_look = looks_;
        // Until the VPD has been read, it is unknown whether the port counts.
        if (port.role_doubt.awaited)
            continue;
        log_arrival(adapter, port, now);
        if (const Fault fault = link_fault(port);
            !port.counted() || fault.awaited || fault.reason == Reason::no_resources)
            continue;
        for (LogEntry& entry : adapter.ports[port.number].update(port, now))
            log(port.device, std::move(entry), now);
    }
    log_departures(now);
    log_suppressed(snapshot, now);
    if (skips_initial_state_)
        entries_.clear();
    if (snapshot.complete)
        skips_initial_state_ = false;
    return std::exchange(entries_, {});
}

std::optional<LogEntry> ChangeLog::verdict(const Assessment& assessment, Time now) {
    std::string line = assessment.line();
    if (assessment.cause.fault.awaited || line == logged_line_ || !verdict_limit_.take(now))
        return std::nullopt;
    logged_line_ = std::move(line);
    return verdict_entry(assessment);
}

} // namespace ib_ready
