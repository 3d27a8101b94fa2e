// The time limits on the way to a verdict.
#pragma once

#include "base/time.hpp"

// A read is slow after this, if its worker is asleep in the kernel rather than short of processor time.
inline constexpr Duration slow_after = 20ms;
// A look waits this long for a read. Beside a stuck adapter, the deadline may be passed by as much.
inline constexpr Duration late_after = 200ms;
// At the deadline, a read that has taken this long is named as the cause, in place of what was found before it.
inline constexpr Duration overdue_after = 1s;
// A read that takes this long has stalled. A check takes no longer, and an answer this old is read again.
// A timer that is this late shows that ib-ready was frozen.
inline constexpr Duration look_limit = 5s;
// How long a single look that already passes waits for the other ports.
inline constexpr Duration straggler_limit = 3s;

// A look that a verbs event starts reuses an inventory this young, which halves its time.
inline constexpr Duration inventory_life = 900ms;
// Lets a burst of changes end, such as the several files of one port under --sysfs-root.
inline constexpr Duration hint_delay = 5ms;
// Between the looks of a wait. With room for the look itself, a change that raises no event is seen within 100 ms,
// or within 1 s while verbs events cover every port.
inline constexpr Duration wait_period = 75ms;
inline constexpr Duration wait_period_with_events = 900ms;
inline constexpr Duration retry_period = 1s;

// A pass from the fabric opens the gate only if it is this young.
inline constexpr Duration confirmation_life = 1s;
// During Settle=, and in the monitor at most, passes are asked about again this often.
inline constexpr Duration confirmation_period = 2s;
// The monitor runs beside jobs, so it repeats the test of Verbs= only this often.
inline constexpr Duration monitor_verbs_period = 10min;

// ib-ready is starved once it has waited for a processor this much longer than it has been able to run.
inline constexpr Duration starved_after = 1s;
