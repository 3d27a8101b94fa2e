// This module reads the values of a port that are only displayed. It may block, so it runs in a worker.
#pragma once

#include "host/live_port.hpp"

namespace ib_ready {

void read_details(const Tree& tree, LivePort& source, const Job& job, const PortJob& port, const DetailRequest& request,
                  PortReading& reading);

} // namespace ib_ready
