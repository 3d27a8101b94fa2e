// Some modes list ports and do not judge them. This module chooses and reads those ports.
#pragma once

#include "run/check.hpp"

namespace ib_ready {

// Returns settings under which the same ports count, but no rule applies.
Settings without_rules(Settings settings);
// Without --timeout, the look ends at `usual_deadline`, or earlier once the remaining reads have stalled.
CheckResult look_at_every_port(Session& session, const Settings& settings, const DetailRequest& request,
                               Time usual_deadline = forever);
// The group of ports to list: the counted ports, narrowed by --ports if that flag is given.
Group listed_group(const Options& options, const Settings& settings);
std::vector<Port> ports_of(const Group& group, const Snapshot& snapshot);

} // namespace ib_ready
