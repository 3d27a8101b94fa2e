// Things that break no rule, but that an administrator wants to know.
#pragma once

#include "core/snapshot.hpp"

namespace ibready {

// One list for each port of the snapshot.
std::vector<std::vector<std::string>> port_remarks(const Snapshot& snapshot);

} // namespace ibready
