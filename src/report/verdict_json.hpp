// This module writes the verdict and the state of each port as JSON.
#pragma once

#include "gate/assess.hpp"

namespace ib_ready {

std::string verdict_json(const Snapshot& snapshot, const Assessment& assessment);

} // namespace ib_ready
