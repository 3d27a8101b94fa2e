// This module lists the RDMA devices and their ports from sysfs. It never reaches an adapter's firmware.
#pragma once

#include "model/snapshot.hpp"
#include "os/tree.hpp"

namespace ib_ready {

// Fills in the snapshot's ports and its devices without ports.
void add_devices(const Tree& tree, Snapshot& snapshot);

// A missing folder counts as empty. Any other error sets the inventory fault, since devices may be hidden.
std::vector<std::string> list_or_fault(const Tree& tree, const std::string& path, Fault& inventory_fault);

} // namespace ib_ready
