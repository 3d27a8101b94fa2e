// This module writes a node's drain reason, and reads it back after a reboot.
//
// A diskless node loses its record of what has worked when it reboots. The reason in Slurm is then the only evidence
// that the node had more ports, or a faster link.
#pragma once

#include "gate/assess.hpp"

namespace ib_ready {

// The verdict's line, followed by any remarks that a reader of the reason needs.
std::string drain_reason(const Assessment& assessment, const Snapshot& snapshot);

// The record of what has worked, with the ports and the rate that `reason` shows the host to have had.
std::vector<Port> with_ports_of_reason(const Snapshot& snapshot, std::vector<Port> worked, const std::string& reason);

} // namespace ib_ready
