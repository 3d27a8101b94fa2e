// This module writes a node's drain reason, and reads it back after a reboot.
//
// A diskless node loses its record of what has worked when it reboots. The reason in Slurm is then the only evidence
// that the node had more ports, or a faster link.
#pragma once

#include "gate/assess.hpp"

namespace ib_ready {

// Returns the verdict's line, followed by any remarks that an administrator or a later boot needs.
std::string drain_reason(const Assessment& assessment, const Snapshot& snapshot);

// Returns `worked` with the ports and the rate that the host must have had according to `reason`.
std::vector<Port> with_ports_of_reason(const Snapshot& snapshot, const Settings& settings, std::vector<Port> worked,
                                       const std::string& reason);

} // namespace ib_ready
