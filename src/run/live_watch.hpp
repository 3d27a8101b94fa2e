// This module runs a Watch on the real host. It provides the timer, the child processes, the kernel's events and the
// records.
#pragma once

#include "gate/watch.hpp"
#include "run/session.hpp"

namespace ib_ready {

// watch_host() passes each snapshot to this callback, until the callback returns nothing or the loop is stopped.
using OnSnapshot = std::function<std::optional<Demand>(const Snapshot&)>;
void watch_host(Session& session, const Settings& settings, Plan plan, const OnSnapshot& on_snapshot);

} // namespace ib_ready
