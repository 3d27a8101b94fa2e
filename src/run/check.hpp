// --check examines the host once and prints the verdict. The other modes that do not wait use the same functions.
#pragma once

#include "gate/gate.hpp"
#include "run/session.hpp"

namespace ib_ready {

// These run --check and --check --health. Both return the exit status.
int run_check(Session& session);
int run_health_check(Session& session);

struct CheckResult {
    Snapshot snapshot;
    Assessment assessment;
};

// Returns the deadline of a mode that does not wait. It comes from --timeout, or else is `usual`. Timeout= in a
// settings file applies only to waits.
Time deadline_of(const Options& options, const Settings& settings, Time usual);
// Returns whether a look that already has its verdict should still wait for the running reads.
using WaitsOn = std::function<bool(const Assessment&)>;
CheckResult look_once(Session& session, Settings settings, const DetailRequest& request, Terms terms,
                      const WaitsOn& waits_on = {});
// Makes the look of --check and --status, and updates the metrics file.
CheckResult check_host(Session& session, const Settings& settings, const DetailRequest& request,
                       const WaitsOn& waits_on = {});

} // namespace ib_ready
