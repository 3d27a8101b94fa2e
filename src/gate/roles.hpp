// This module decides which ports count, and which adapters may still bring a port.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// Where RDMA devices share a PCI function, one is the adapter. The others get adapter names of their own, and are
// marked as sub-devices if they are InfiniBand.
void mark_sub_devices(std::vector<Port>& ports);

// Fills in the ports' roles and the pending and lost adapters. `seen` were counted earlier in this boot.
void assign_roles(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen);

// The PCI functions whose VPD could still change the verdict, or under other settings could. Call after assign_roles().
std::vector<std::string> vpd_worth_reading(const Snapshot& snapshot, bool for_any_settings = false);

} // namespace ib_ready
