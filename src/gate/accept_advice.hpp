// This module tells an administrator how to accept a host with fewer ports. It suggests only what would make the group
// pass.
#pragma once

#include "gate/group.hpp"

namespace ib_ready {

// Describes a group that has too few ready ports.
struct Shortfall {
    // The member that the verdict names.
    Member culprit;
    size_t ports_ready = 0;
    size_t ports_up = 0;
    size_t ports_expected = 0;
    // True if the group has no port and no pending adapter.
    bool is_empty = false;
};

// Returns text to append to the repair advice, or "".
std::string way_to_accept(const Shortfall& shortfall, const Group& group, const Settings& settings);

} // namespace ib_ready
