// This module finds conditions that break no rule, but that an administrator wants to know about.
#pragma once

#include "model/snapshot.hpp"

namespace ib_ready {

// Returns one list for each port of the snapshot.
std::vector<std::vector<Remark>> port_remarks(const Snapshot& snapshot);

} // namespace ib_ready
