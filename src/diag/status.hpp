// --status prints a row for each port, then the faults and what to try.
#pragma once

#include "run/check.hpp"

namespace ib_ready {

int run_status(Session& session);

// Makes a check, and adds the hints and the notes on the settings that --status shows.
CheckResult status_look(Session& session, const Settings& settings, const DetailRequest& request,
                        const WaitsOn& waits_on = {});

std::string status_text(const Snapshot& snapshot, const Assessment& assessment, bool use_colour);

} // namespace ib_ready
