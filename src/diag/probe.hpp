// --probe tests the data path of each port as the calling user, and prints the results.
// The ports take turns, so that they do not slow each other.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

int run_probe(Session& session);

} // namespace ib_ready
