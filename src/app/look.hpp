// One look at the host, for the modes that do not stay.
#pragma once

#include "app/context.hpp"
#include "core/judge/needs.hpp"

namespace ibready {

struct Look {
    Snapshot snapshot;
    Assessment assessment;
};

// When the run must end: as --timeout says, or else at `usual`. The files' Timeout= is for waits.
Time deadline_of(const Context& context, const Settings& settings, Time usual);

// With `needs_every_port`, a stalled read is waited for even if the host is ready without it.
Look look_once(Context& context, const Settings& settings, const Extras& extras, Time deadline,
               bool needs_every_port = false);

} // namespace ibready
