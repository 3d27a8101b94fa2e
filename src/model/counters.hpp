// This module defines a port's counters, and the history of its link errors in this boot.
#pragma once

#include "base/text.hpp"
#include "base/time.hpp"

#include <array>

namespace ib_ready {

// By sysfs name. A counter that a port lacks is absent.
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

    // How much of `count` falls in the `span` before `now`. The whole rise is dated at `to`, unless the readings are
    // more than `span` apart: then it is spread evenly between them.
    [[nodiscard]] double share(Duration span, Duration now) const;
};

struct CounterHistory {
    // Beyond this number, adjacent rises are merged.
    static constexpr size_t most_rises = 64;

    // The latest reading.
    uint64_t value = 0;
    Duration read_at{};
    // The oldest first.
    std::vector<Rise> rises{};

    // A lower value means that the counter was reset, and has risen from 0 since.
    void add(uint64_t reading, Duration now);
};

// By counter name.
using LinkHistory = std::map<std::string, CounterHistory>;

} // namespace ib_ready
