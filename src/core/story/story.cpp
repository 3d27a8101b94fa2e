#include "core/story/story.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace ibready {
namespace {

constexpr int burst = 15;
constexpr Duration refill_period = 30s;
// A gone adapter is remembered for the length of its outage, should it return.
constexpr size_t most_gone_adapters = 64;

Entry device_entry(Event event, Severity severity, const std::string& device, const std::string& message) {
    return {event, severity, message, {"IB_DEVICE=" + device}};
}

} // namespace

bool Story::Allowance::take(Time now) {
    const Time full_at = std::max(full_at_, now) + refill_period;
    if (full_at > now + burst * refill_period)
        return false;
    full_at_ = full_at;
    return true;
}

void Story::tell(const std::string& device, Entry entry, Time now) {
    Allowance& allowance = allowances_[{device, entry.event == Event::errors_rose}];
    if (allowance.held_back == 0 && allowance.take(now))
        entries_.push_back(std::move(entry));
    else if (allowance.held_back++ == 0 && !allowance.announced) {
        allowance.announced = true;
        entries_.push_back(device_entry(Event::suppressed, Severity::warning, device,
                                        device + " changes too often; further changes are summed up every " +
                                            format_timespan(refill_period)));
    }
}

void Story::tell_arrival(Adapter& adapter, const Port& port, Time now) {
    if (!adapter.present) {
        const std::string place = port.pci.empty() ? "" : " at " + port.pci;
        const std::string role =
            port.counted() ? "" : fmt::format(", {} not counted: {}", port.name(), role_name(port.role));
        tell(port.device,
             device_entry(Event::adapter_seen, Severity::info, port.device,
                          "adapter " + port.device + " seen" + place + role),
             now);
    } else if (adapter.name != port.device) {
        tell(port.device,
             device_entry(Event::adapter_renamed, Severity::info, port.device,
                          "adapter " + adapter.name + " renamed to " + port.device),
             now);
    }
    adapter.name = port.device;
    adapter.present = true;
    adapter.last_look = looks_;
}

void Story::tell_departures(Time now) {
    std::multimap<uint64_t, std::string> gone;
    for (auto& [id, adapter] : adapters_) {
        if (adapter.last_look == looks_)
            continue;
        gone.emplace(adapter.last_look, id);
        if (!std::exchange(adapter.present, false))
            continue;
        tell(adapter.name,
             device_entry(Event::adapter_gone, Severity::warning, adapter.name, "adapter " + adapter.name + " is gone"),
             now);
        for (auto& [number, history] : adapter.ports)
            history.vanish(now);
    }
    for (; gone.size() > most_gone_adapters; gone.erase(gone.begin()))
        adapters_.erase(gone.begin()->second);
}

void Story::tell_held_back(const Snapshot& snapshot, Time now) {
    for (auto& [key, allowance] : allowances_) {
        if (allowance.held_back == 0 || !allowance.take(now))
            continue;
        const std::string& device = key.first;
        std::vector<std::string> conditions;
        for (const Port& port : snapshot.ports)
            if (port.device == device && port.counted())
                conditions.push_back(port.name() + " is " + port_condition(port));
        entries_.push_back(
            device_entry(Event::suppressed, Severity::warning, device,
                         fmt::format("{} had {} more {}; now {}", device, std::exchange(allowance.held_back, 0),
                                     key.second ? "rises in link errors" : "changes",
                                     conditions.empty() ? "it has no counted port" : join(conditions, ", "))));
    }
    std::erase_if(allowances_, [&](const auto& item) { return item.second.is_full(now); });
}

std::vector<Entry> Story::changes(const Snapshot& snapshot, Time now) {
    ++looks_;
    for (const Port& port : snapshot.ports) {
        Adapter& adapter = adapters_[port.adapter];
        tell_arrival(adapter, port, now);
        if (!port.counted() || (port.stalled && !snapshot.complete))
            continue;
        for (Entry& entry : adapter.ports[port.number].update(port, now))
            tell(port.device, std::move(entry), now);
    }
    tell_departures(now);
    tell_held_back(snapshot, now);
    if (continues_ && looks_ == 1)
        entries_.clear();
    return std::exchange(entries_, {});
}

std::optional<Entry> Story::verdict(const Assessment& assessment, Time now) {
    std::string line = assessment.line();
    if (assessment.cause.fault.awaited || line == told_line_ || !verdict_allowance_.take(now))
        return std::nullopt;
    told_line_ = std::move(line);
    return verdict_entry(assessment);
}

} // namespace ibready
