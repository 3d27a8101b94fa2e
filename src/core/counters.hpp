// Port counters: which ones mean a bad link, and how to tell a real value from a stuck or reset one.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ibready {

// By sysfs name. A counter that a port lacks is absent.
using Counters = std::map<std::string, uint64_t>;

const std::vector<std::string>& link_error_counters();

// How much each link error counter rose. A drop is a reset, not a rise.
Counters risen_link_errors(const Counters& before, const Counters& now);

struct CounterValue {
    enum class State { ok, saturated, reset };
    std::string name;
    // Empty unless the state is ok.
    std::optional<uint64_t> value;
    State state = State::ok;
};

// Totals, or the change since `before`. Data counters become bytes.
std::vector<CounterValue> counter_values(const Counters& now, const Counters* before);

} // namespace ibready
