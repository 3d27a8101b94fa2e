// This module does the jobs of a worker process. Most of its reads are commands to an adapter's firmware, and may
// block.
#pragma once

#include "gate/jobs.hpp"
#include "os/child.hpp"

namespace ib_ready {

// This is the main loop of a worker. It answers jobs until the channel closes.
void serve_jobs(const Channel& channel, const std::string& sysfs_root, const Settings& settings,
                const DetailRequest& request);

} // namespace ib_ready
