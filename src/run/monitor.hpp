// --monitor keeps watching the host. It logs each change, and keeps the metrics file current.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

int run_monitor(Session& session);

} // namespace ib_ready
