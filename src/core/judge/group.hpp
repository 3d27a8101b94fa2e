// One group against the ports that it has, lacks and may still get.
#pragma once

#include "core/settings/settings.hpp"

namespace ibready {

// One place in a group: a port, a pending adapter, or a selector that matches nothing.
struct Member {
    std::string name;
    Fault fault;
};

struct GroupResult {
    std::string name;
    unsigned ready_ports = 0;
    unsigned wanted_ports = 0;
    Fault fault;
    // The other members that are not ready.
    std::vector<std::string> also_missing;
};

Fault pending_fault(const PendingAdapter& adapter);

// `members` are the counted ports that the group holds, each with its fault.
GroupResult judge_group(const Group& group, std::vector<Member> members, const Snapshot& snapshot);

// "irdma0, irdma1 are Ethernet; mlx5_1 is ignored", or nothing.
std::string describe_uncounted(const Snapshot& snapshot, const Selector* only = nullptr);

} // namespace ibready
