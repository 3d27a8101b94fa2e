// --check-config prints the mistakes in the settings, and the groups that each host of a list gets.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

int run_check_config(Session& session);

} // namespace ib_ready
