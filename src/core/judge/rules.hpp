// One port against the rules of one group.
#pragma once

#include "core/settings/settings.hpp"

namespace ibready {

// The default rule alone: ACTIVE with a valid SM LID.
Fault link_fault(const Port& port);

// The fault that is farthest from ready, or none.
Fault port_fault(const Port& port, const Group& group, const Snapshot& snapshot, const HostIdentity& host);

// Membership is full if `wanted` has bit 15 set, and of either kind otherwise.
bool has_pkey(const std::vector<uint16_t>& table, uint16_t wanted);

// On equal reasons, an answer beats a question that is still open.
void keep_farthest(Fault& kept, Fault other);

} // namespace ibready
