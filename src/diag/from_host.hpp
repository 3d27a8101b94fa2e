// --print-config --from-host prints a drop-in that requires the ports that the host has now.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

int run_from_host(Session& session);

// A drop-in with one group for each rate, limited to hosts of the same product. Rule flags are copied into each group.
std::string pinned_ports(const Snapshot& snapshot, const HostIdentity& host, const Options& options = {});

} // namespace ib_ready
