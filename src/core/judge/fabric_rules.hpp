// LiveSM=, Reach= and Neighbor= against what the fabric has answered.
#pragma once

#include "core/settings/settings.hpp"

namespace ibready {

Fault fabric_fault(const Port& port, const Group& group, const HostIdentity& host);

// Why the cable's far end is not the expected one, if it is known and is not.
Fault wrong_neighbor(const Port& port, const Group& group, const HostIdentity& host);

} // namespace ibready
