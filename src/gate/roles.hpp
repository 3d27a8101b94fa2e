// Which ports count, which adapters may still bring one, and which ports have been lost.
#pragma once

#include "model/settings.hpp"

// Where devices share a parent, all but one get an adapter name of their own, and the InfiniBand
// ones among them are marked as sub-devices.
void mark_sub_devices(std::vector<Port>& ports);

// Fills in the ports' roles and the pending and lost adapters. `seen` were counted earlier in this boot.
void assign_roles(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen);

// The PCI functions whose VPD could still change the verdict. Call after assign_roles().
std::vector<std::string> vpd_worth_reading(const Snapshot& snapshot);

// Those of `seen` that are gone or have turned into Ethernet ports.
std::vector<Port> find_lost(const Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen);
// `seen` with the present names and addresses, and with the ports that count now.
std::vector<Port> updated_seen(const Snapshot& snapshot, const std::vector<Port>& seen);
