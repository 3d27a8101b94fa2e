// This module has the time limits on the way to a verdict.
#pragma once

#include "base/time.hpp"

namespace ib_ready {

// The time between two looks, in a wait and under --retry.
inline constexpr Duration wait_period = 250ms;
inline constexpr Duration retry_period = 1s;

// A verdict waits this long for a read. Reads that began within this time count as simultaneous.
inline constexpr Duration slow_after = 200ms;
// A read is overdue, or has stalled, when it has taken this much longer than the previous read of the same job.
inline constexpr Duration overdue_after = 2s;
inline constexpr Duration stalled_after = 5s;

// ib-ready is starved when it has waited this long for a processor. This must be shorter than `overdue_after`, or an
// adapter would be blamed for the delay.
inline constexpr Duration starved_after = 1s;
// If a timer fires this late, ib-ready was frozen, and all its readings are out of date.
inline constexpr Duration frozen_after = 5s;

// A check ends after `check_limit` at the latest. It ends after `passing_check_limit` if the ports that have answered
// are enough to pass.
inline constexpr Duration check_limit = 5s;
inline constexpr Duration passing_check_limit = 3s;

} // namespace ib_ready
