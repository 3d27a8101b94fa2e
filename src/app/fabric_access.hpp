// The M_Key, from MKeyFile= or ibdiag.conf. It is never a flag or a setting, which every user can read.
#pragma once

#include "core/settings/settings.hpp"
#include "sys/base/tree.hpp"
#include "sys/fabric/fabric.hpp"

namespace ibready {

// Throws UsageError.
FabricOptions fabric_options(const Tree& tree, const Settings& settings, unsigned tries, Time deadline);

} // namespace ibready
