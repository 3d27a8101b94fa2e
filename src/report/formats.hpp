// This module writes the verdict in the format that --format selects.
#pragma once

#include "config/options.hpp"
#include "gate/assess.hpp"

namespace ib_ready {

// `boot_wait` is how long the gate waited in this boot, if known.
std::string verdict_text(Format format, const Snapshot& snapshot, const Assessment& assessment,
                         std::optional<Duration> boot_wait = {});

// Translates an exit status of ib-ready to that of a Nagios plugin.
int nagios_status(int status);

} // namespace ib_ready
