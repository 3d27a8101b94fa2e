#include "model/counters.hpp"

namespace ib_ready {

// Shortens the history by merging two adjacent rises. Merging makes their times less exact, so it picks the pair that
// is shortest relative to its age. Recent rises therefore keep their exact times.
static void merge_closest_rises(std::vector<Rise>& rises, Duration now) {
    const auto blur = [&](size_t i) {
        return to_seconds(rises[i + 1].to - rises[i].from) / to_seconds(now - rises[i + 1].to + 1ms);
    };
    size_t best = 0;
    for (size_t i = 1; i + 1 < rises.size(); ++i)
        best = blur(i) < blur(best) ? i : best;
    rises[best + 1].from = rises[best].from;
    rises[best + 1].count += rises[best].count;
    rises.erase(rises.begin() + static_cast<ptrdiff_t>(best));
}

Counters risen_link_errors(const Counters& before, const Counters& now) {
    Counters risen;
    for (const std::string name : link_error_counters)
        if (before.contains(name) && now.contains(name) && now.at(name) > before.at(name))
            risen[name] = now.at(name) - before.at(name);
    return risen;
}

// Counters stop at their maximum. Traffic counters have 32 or 64 bits, and sysfs does not say which. Both maxima count
// as saturated, because a 64-bit counter is almost never read at exactly the 32-bit maximum.
bool is_saturated(const std::string& name, uint64_t value) {
    static const std::map<std::string, unsigned> widths{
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
    const auto found = widths.find(name);
    const unsigned bits = found == widths.end() ? 32 : found->second;
    return value == (uint64_t{1} << bits) - 1 || value == UINT64_MAX;
}

bool has_saturated(const Counters& counters, const std::string& name) {
    return counters.contains(name) && is_saturated(name, counters.at(name));
}

double Rise::share(Duration span, Duration now) const {
    const Duration within = span - (now - to);
    if (within <= 0s)
        return 0;
    return static_cast<double>(count) * (to - from > span ? to_seconds(within) / to_seconds(to - from) : 1);
}

void CounterHistory::add(uint64_t reading, Duration now) {
    if (const uint64_t count = reading < value ? reading : reading - value; count > 0)
        rises.push_back({read_at, now, count});
    if (rises.size() > most_rises)
        merge_closest_rises(rises, now);
    value = reading;
    read_at = now;
}

} // namespace ib_ready
