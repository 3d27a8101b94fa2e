// A port's counters, and when its link error counters rose in this boot.
#pragma once

#include "base/text.hpp"
#include "base/time.hpp"

#include <array>

// By sysfs name. A counter that a port lacks is absent.
using Counters = std::map<std::string, uint64_t>;

inline constexpr std::array link_error_counters{"symbol_error",
                                                "port_rcv_errors",
                                                "link_error_recovery",
                                                "link_downed",
                                                "local_link_integrity_errors",
                                                "excessive_buffer_overrun_errors"};
// How much each of them rose. A drop is a reset, not a rise.
Counters risen_link_errors(const Counters& before, const Counters& now);

bool is_saturated(const std::string& name, uint64_t value);
bool has_saturated(const Counters& counters, const std::string& name);

// It happened between these times. They count from the boot.
struct Rise {
    Duration earliest{};
    Duration latest{};
    uint64_t count = 0;
};

struct LinkHistory {
    // In each list. Past that, neighbours in time are merged, and count as long as the later one does.
    static constexpr size_t most_rises = 64;

    // The link error counters as they have been since `changed_at`.
    Counters counters;
    Duration changed_at{};
    // Of link_downed, and of all the others. The oldest first.
    std::vector<Rise> losses;
    std::vector<Rise> errors;
    // No earlier run has left one, and this one cannot.
    bool starts_with_this_run = false;

    // A counter that is new to it starts from this reading.
    void add(const Counters& reading, Duration earliest, Duration now);
};
