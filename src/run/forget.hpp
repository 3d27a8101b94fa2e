// With --forget, an administrator accepts the host as it is now.
#pragma once

#include "run/session.hpp"

// Returns the exit status.
int run_forget(Session& session);
