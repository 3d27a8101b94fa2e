// --check examines the host once and prints the verdict. The other modes that do not wait use the same functions.
#pragma once

#include "gate/gate.hpp"
#include "run/session.hpp"

namespace ib_ready {

// --check, and --check --health. Both return the exit status.
int run_check(Session& session);
int run_health_check(Session& session);

struct Look {
    Snapshot snapshot;
    Assessment assessment;
};

// When a mode that does not wait must end: as --timeout says, or else at `usual`. The files' Timeout= is for waits.
Time deadline_of(const Options& options, const Settings& settings, Time usual);
// Whether a look that has its verdict should still wait for the reads that are under way.
using WaitsOn = std::function<bool(const Assessment&)>;
Look look_once(Session& session, Settings settings, const DetailRequest& request, Terms terms,
               const WaitsOn& waits_on = {});
// The look of --check and --status, which also keeps the metrics file current.
Look check_host(Session& session, const Settings& settings, const DetailRequest& request, const WaitsOn& waits_on = {});

} // namespace ib_ready
