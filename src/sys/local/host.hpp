// What Host= and Product= are matched against.
#pragma once

#include "core/settings/settings.hpp"
#include "sys/base/tree.hpp"

namespace ibready {

// It may change while the program runs: DHCP names many nodes after network.target.
std::string short_host_name();

HostIdentity host_identity(const Tree& tree);

} // namespace ibready
