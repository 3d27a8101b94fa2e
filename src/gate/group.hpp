// This module decides whether one group has enough ready ports. If not, it chooses the fault to report.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// A member is a port, a pending adapter, or a selector that matches nothing.
struct Member {
    std::string name;
    Fault fault;
    // The link is up, so any fault is that of a rule.
    bool is_up = false;
    // The port belongs to the largest set of ports that have been up at the same time on this machine.
    bool expected = false;

    // False for a port that probably has no cable.
    [[nodiscard]] bool is_in_use() const { return is_up || expected; }
};

struct GroupResult {
    std::string name;
    // The ports that meet the group's rules, as indexes into Snapshot::ports.
    std::vector<size_t> ready;
    // How many ports must be ready.
    size_t needed_ports = 0;
    // The number that the output shows. It exceeds `needed_ports` if the group has the default count and more ports are
    // ready, so that the line says 8/8 and not 8/1.
    size_t wanted_ports = 0;
    Fault fault;
    // The other members that are not ready.
    std::vector<std::string> also_missing;
};

// Fills in the rest of a result whose `ready` is set. `members` are the counted ports that the group holds.
void judge_group(const Group& group, std::vector<Member> members, const Snapshot& snapshot, const Settings& settings,
                 GroupResult& result);

// Returns text such as "irdma0, irdma1 are Ethernet; mlx5_1 is ignored", or "".
std::string describe_uncounted(const Snapshot& snapshot, const Selector* only = nullptr);

} // namespace ib_ready
