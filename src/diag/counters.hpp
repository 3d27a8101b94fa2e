// --counters prints the counters of each port, or their change over some time.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

int run_counters(Session& session);

struct CounterValue {
    enum class State { ok, saturated, reset };
    std::string name;
    // Empty unless the state is ok.
    std::optional<uint64_t> value;
    State state = State::ok;
};

// Returns the totals, or the change since `before` if that is given. Data counters are converted to bytes.
std::vector<CounterValue> counter_values(const Counters& now, const Counters* before);

} // namespace ib_ready
