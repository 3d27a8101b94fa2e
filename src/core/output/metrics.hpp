// The verdict for monitoring systems.
#pragma once

#include "core/judge/verdict.hpp"

namespace ibready {

// Prometheus's text format. `boot_wait` is how long the boot's gate waited, where that is known.
std::string prometheus_text(const Snapshot& snapshot, const Assessment& assessment, std::optional<Duration> boot_wait);

std::string nagios_line(const Assessment& assessment);
// Nagios's exit code for one of ours.
int nagios_status(int status);

} // namespace ibready
