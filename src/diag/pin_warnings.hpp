// This module warns when --from-host would require less than the host should have.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// Returns a warning for each port that is lost, down or slow, and for each selector that matches no port. `chosen` is
// the group of --ports.
std::vector<std::string> pin_warnings(const Snapshot& snapshot, const Group& chosen);

} // namespace ib_ready
