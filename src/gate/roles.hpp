// This module decides which ports count, and which adapters are pending because their ports have not appeared yet.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// If several RDMA devices share a PCI function, one of them is the adapter. Each of the others gets its own value of
// Port::adapter, and is marked as a sub-device if it is InfiniBand.
void mark_sub_devices(std::vector<Port>& ports);

// Fills in the ports' roles, the pending adapters and the lost ports. `seen` has the ports that counted earlier in this
// boot.
void assign_roles(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen);

// Returns the PCI functions whose VPD could still change the verdict. `for_any_settings` adds those that could matter
// under other settings. Call this after assign_roles().
std::vector<std::string> vpd_worth_reading(const Snapshot& snapshot, bool for_any_settings = false);

} // namespace ib_ready
