// This module has the time limits on the way to a verdict.
#pragma once

#include "base/time.hpp"

namespace ib_ready {

// The time between the looks of a wait, and between those of --retry.
inline constexpr Duration wait_period = 250ms;
inline constexpr Duration retry_period = 1s;

// A verdict waits this long for a read, and readings that began within this time count as made together.
inline constexpr Duration slow_after = 200ms;
// A read is overdue, and later has stalled, once it has taken this much longer than the read before it.
inline constexpr Duration overdue_after = 2s;
inline constexpr Duration stalled_after = 5s;

// ib-ready is starved once it has waited this long for a processor. It must know that before a read is overdue.
inline constexpr Duration starved_after = 1s;
// A timer that is this late shows that ib-ready was frozen, so that all it has read is out of date.
inline constexpr Duration frozen_after = 5s;

// When a check ends at the latest, and when it ends if the host passes without the ports that are still unread.
inline constexpr Duration check_limit = 5s;
inline constexpr Duration passing_check_limit = 3s;

} // namespace ib_ready
