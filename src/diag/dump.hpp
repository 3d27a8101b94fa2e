// --dump records the host in a folder, which --sysfs-root can replay.
// It logs the reads of one --status, and builds a sysfs tree from the log.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

int run_dump(Session& session);

} // namespace ib_ready
