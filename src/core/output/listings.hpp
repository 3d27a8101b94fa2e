// The tables of --links and --counters.
#pragma once

#include "core/snapshot.hpp"

namespace ibready {

struct PortCounters {
    std::string device;
    int port = 0;
    std::vector<CounterValue> values;
    // Why there are no values.
    Fault fault;
};

std::string links_text(const Scan& scan);
std::string counters_text(const std::vector<PortCounters>& ports, std::optional<Duration> window);
std::string_view counter_state_name(CounterValue::State state);

} // namespace ibready
