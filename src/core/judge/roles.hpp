// Which ports count, and which adapters may still bring one.
#pragma once

#include "core/settings/settings.hpp"

namespace ibready {

// Fills in the ports' roles and the pending and lost adapters. `seen` were counted earlier in this boot.
void assign_roles(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen);

// The PCI functions whose VPD could still change the verdict. Call after assign_roles().
std::vector<std::string> vpd_worth_reading(const Snapshot& snapshot);

} // namespace ibready
