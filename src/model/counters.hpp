// This module defines a port's counters, and the history of its link errors in this boot.
#pragma once

#include "base/text.hpp"
#include "base/time.hpp"

#include <array>

namespace ib_ready {

// The key is the counter's name in sysfs. There is no entry for a counter that the port does not have.
using Counters = std::map<std::string, uint64_t>;

inline constexpr std::array link_error_counters{"symbol_error",
                                                "port_rcv_errors",
                                                "link_error_recovery",
                                                "link_downed",
                                                "local_link_integrity_errors",
                                                "excessive_buffer_overrun_errors"};
// How much each link error counter rose. A counter that fell was reset, and is left out.
Counters risen_link_errors(const Counters& before, const Counters& now);

bool is_saturated(const std::string& name, uint64_t value);
bool has_saturated(const Counters& counters, const std::string& name);

// A counter rose by `count` between two readings. Times count from the boot.
struct Rise {
    Duration from{};
    Duration to{};
    uint64_t count = 0;

    // Returns how much of `count` falls within the `span` before `now`. The whole rise usually counts as having
    // happened at `to`. If the readings are more than `span` apart, the rise is spread evenly between them.
    [[nodiscard]] double share(Duration span, Duration now) const;
};

struct CounterHistory {
    // Beyond this number, adjacent rises are merged.
    static constexpr size_t most_rises = 64;

    // The latest reading.
    uint64_t value = 0;
    Duration read_at{};
    // The oldest rise comes first.
    std::vector<Rise> rises{};

    // A lower value means that the counter was reset, and has risen from 0 since.
    void add(uint64_t reading, Duration now);
};

// The key is the counter's name.
using LinkHistory = std::map<std::string, CounterHistory>;

} // namespace ib_ready
