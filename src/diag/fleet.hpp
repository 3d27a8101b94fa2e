// This module works out what the settings mean for a list of hosts. It needs access to none of them.
#pragma once

#include "config/sections.hpp"

namespace ib_ready {

// Describes which rules apply to a host.
struct Outcome {
    // The names of its groups.
    std::vector<std::string> groups{};
    bool is_off = false;
    // The file and line of Unmatched=fail, if that setting fails the host.
    std::string unmatched_at{};

    bool operator<(const Outcome& other) const {
        return std::tie(unmatched_at, is_off, groups) < std::tie(other.unmatched_at, other.is_off, other.groups);
    }
};

struct FleetReport {
    std::map<Outcome, std::vector<std::string>> hosts;
    // The sections that match no host of the list.
    std::vector<std::string> unused;
    // Each starts with its file and line.
    std::vector<std::string> findings;
};

// `names` must be in lower case, and may be empty. Every host is assumed to have the product name `product`.
FleetReport judge_fleet(const std::vector<Section>& sections, const std::set<std::string>& names,
                        const std::string& product);

} // namespace ib_ready
