// This module tells an administrator how to accept a host with fewer ports. It suggests only what would make the group
// pass.
#pragma once

#include "gate/group.hpp"

namespace ib_ready {

// How a group falls short.
struct Shortfall {
    // The member that the verdict names.
    Member culprit;
    size_t ports_ready = 0;
    size_t ports_up = 0;
    size_t ports_expected = 0;
    // The group has neither a port nor an adapter that may bring one.
    bool is_empty = false;
};

// Words to add to the advice on the repair, or "".
std::string way_to_accept(const Shortfall& shortfall, const Group& group, const Settings& settings);

} // namespace ib_ready
