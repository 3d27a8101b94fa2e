// This module compares the ports that were counted earlier in this boot ("seen") with the ports that are here now.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// Returns the matching port of `present` for each `known` port, or null if there is none. A port still matches after a
// rename, a move to another slot, or the replacement of its card. No present port is matched twice.
std::vector<const Port*> recognise_ports(const std::vector<Port>& present, const std::vector<Port>& known);

// The ports of `seen` that are gone, or that have been up and are Ethernet now.
std::vector<Port> find_lost(const Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen);
// Returns `seen` with updated names and addresses, and adds the ports that count now.
std::vector<Port> updated_seen(const Snapshot& snapshot, const std::vector<Port>& seen);

} // namespace ib_ready
