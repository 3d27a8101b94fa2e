#include "core/counters.hpp"

namespace ibready {
namespace {

// Counters stop at their maximum. Traffic counters have 32 bits or 64, and sysfs does not say which;
// a 64-bit one is all but never caught at exactly the 32-bit maximum.
bool is_saturated(const std::string& name, uint64_t value) {
    static const std::map<std::string, unsigned> narrow{
        {"symbol_error", 16},
        {"port_rcv_errors", 16},
        {"port_rcv_remote_physical_errors", 16},
        {"port_rcv_switch_relay_errors", 16},
        {"port_xmit_discards", 16},
        {"VL15_dropped", 16},
        {"link_error_recovery", 8},
        {"link_downed", 8},
        {"port_xmit_constraint_errors", 8},
        {"port_rcv_constraint_errors", 8},
        {"local_link_integrity_errors", 4},
        {"excessive_buffer_overrun_errors", 4},
    };
    const auto found = narrow.find(name);
    const unsigned bits = found == narrow.end() ? 32 : found->second;
    return value == (uint64_t{1} << bits) - 1 || value == UINT64_MAX;
}

CounterValue counter_value(std::string name, uint64_t start, uint64_t end) {
    const bool saturated = is_saturated(name, end);
    uint64_t unit = 1;
    if (name == "port_xmit_data" || name == "port_rcv_data") {
        name.replace(name.size() - 4, 4, "bytes");
        unit = 4;
    }
    if (end < start)
        return {name, std::nullopt, CounterValue::State::reset};
    if (saturated || end - start > UINT64_MAX / unit)
        return {name, std::nullopt, CounterValue::State::saturated};
    return {name, (end - start) * unit};
}

} // namespace

const std::vector<std::string>& link_error_counters() {
    static const std::vector<std::string> names{
        "symbol_error",
        "port_rcv_errors",
        "link_error_recovery",
        "link_downed",
        "local_link_integrity_errors",
        "excessive_buffer_overrun_errors",
    };
    return names;
}

Counters risen_link_errors(const Counters& before, const Counters& now) {
    Counters risen;
    for (const std::string& name : link_error_counters())
        if (before.contains(name) && now.contains(name) && now.at(name) > before.at(name))
            risen[name] = now.at(name) - before.at(name);
    return risen;
}

std::vector<CounterValue> counter_values(const Counters& now, const Counters* before) {
    std::vector<CounterValue> values;
    for (const auto& [name, value] : now)
        if (before == nullptr || before->contains(name))
            values.push_back(counter_value(name, before == nullptr ? 0 : before->at(name), value));
    return values;
}

} // namespace ibready
