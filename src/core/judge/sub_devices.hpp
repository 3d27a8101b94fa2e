// Telling an SMI sub-device from the adapter that it manages.
#pragma once

#include "core/snapshot.hpp"

namespace ibready {

// Where devices share a parent, all but one get an adapter name of their own, and the InfiniBand
// ones among them are marked as sub-devices.
void mark_sub_devices(std::vector<Port>& ports);

} // namespace ibready
