// What Host= and Product= are matched against.
#pragma once

#include "core/settings/settings.hpp"
#include "sys/base/tree.hpp"

namespace ibready {

HostIdentity host_identity(const Tree& tree);

} // namespace ibready
