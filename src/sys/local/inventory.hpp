// What hardware the host has, from the parts of sysfs that never reach an adapter's firmware.
#pragma once

#include "core/snapshot.hpp"
#include "sys/base/tree.hpp"

namespace ibready {

// Ports without readings or roles. One whose link layer is unreadable has `reading.link_error` set.
Snapshot take_inventory(const Tree& tree, bool with_guids);

} // namespace ibready
