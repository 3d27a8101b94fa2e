// The wait is the default mode. It watches the host until it is ready, and then tells systemd. --retry is a wait
// without a deadline. If the settings are invalid, --retry waits for them to be fixed.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

// Returns the exit status.
int run_wait(Session& session);

} // namespace ib_ready
