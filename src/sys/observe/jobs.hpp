// The jobs that one look takes.
#pragma once

#include "sys/read/reader.hpp"

namespace ibready {

std::vector<Job> port_and_interface_jobs(const Snapshot& inventory, const Settings& settings, const Extras& extras);

} // namespace ibready
