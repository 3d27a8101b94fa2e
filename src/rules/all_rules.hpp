// This module lists the settings of all rules. Each rule defines its setting in its own file.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// --help lists the settings in this order.
std::vector<Setting> rule_settings();

} // namespace ib_ready
