// This module compares the ports that were counted earlier in this boot ("seen") with the ports that are here now.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// For each of the `known` ports, the port of `present` that it is now, or null. A port is recognised after a rename,
// after a move to another slot, and as the port of a new card in its slot. No present port is matched twice.
std::vector<const Port*> recognise_ports(const std::vector<Port>& present, const std::vector<Port>& known);

// The ports of `seen` that are gone, or that have been up and are Ethernet now.
std::vector<Port> find_lost(const Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen);
// `seen` with the present names and addresses, and with the ports that count now.
std::vector<Port> updated_seen(const Snapshot& snapshot, const std::vector<Port>& seen);

} // namespace ib_ready
