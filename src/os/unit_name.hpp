// This module asks systemd which unit this process belongs to.
#pragma once

#include <string>

namespace ib_ready {

// Returns a name such as "ib-ready.service", or "" outside a unit.
std::string own_unit_name();

} // namespace ib_ready
