// This module judges one group by the ports that it has, lacks and may still get.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// One place in a group: a port, a pending adapter, or a selector that matches nothing.
struct Member {
    std::string name;
    Fault fault;
    // The link is up, so any fault is that of a rule.
    bool is_up = false;
    // It is one of the most ports that have been up together on this machine.
    bool expected = false;

    // False for a port that probably has no cable.
    [[nodiscard]] bool is_in_use() const { return is_up || expected; }
};

struct GroupResult {
    std::string name;
    // Indexes into the snapshot's ports: those that meet its rules.
    std::vector<size_t> ready;
    // How many ports must be ready.
    size_t needed_ports = 0;
    // The number that is shown. It is higher where a wait needs one port by default, and finds more ready.
    size_t wanted_ports = 0;
    Fault fault;
    // The other members that are not ready.
    std::vector<std::string> also_missing;
};

// Fills in the rest of a result whose `ready` is set. `members` are the counted ports that the group holds.
void judge_group(const Group& group, std::vector<Member> members, const Snapshot& snapshot, const Settings& settings,
                 GroupResult& result);

// "irdma0, irdma1 are Ethernet; mlx5_1 is ignored", or nothing.
std::string describe_uncounted(const Snapshot& snapshot, const Selector* only = nullptr);

} // namespace ib_ready
