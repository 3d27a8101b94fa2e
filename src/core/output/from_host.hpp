// --print-config --from-host: a drop-in that pins what a healthy host has now.
#pragma once

#include "core/settings/settings.hpp"

namespace ibready {

// One group for each rate, limited to hosts of the same product.
std::string pinned_ports(const Snapshot& snapshot, const HostIdentity& host);

// One group for each port with its present neighbor, limited to this host.
std::string pinned_cabling(const Snapshot& snapshot, const HostIdentity& host);

// Whether the port is healthy enough to be pinned.
bool can_pin(const Port& port);

} // namespace ibready
