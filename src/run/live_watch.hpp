// This module runs a Watch on the real host. It provides the timer, the child processes, the kernel's events and the
// records.
#pragma once

#include "gate/watch.hpp"
#include "run/session.hpp"

namespace ib_ready {

// Hands each snapshot of the host to `on_snapshot`, until that returns nothing or the loop is stopped.
using OnSnapshot = std::function<std::optional<Demand>(const Snapshot&)>;
void watch_host(Session& session, const Settings& settings, Plan plan, const OnSnapshot& on_snapshot);

} // namespace ib_ready
