// With --forget, an administrator accepts the host as it is now.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

// Returns the exit status.
int run_forget(Session& session);

} // namespace ib_ready
