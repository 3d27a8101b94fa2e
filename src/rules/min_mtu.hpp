// MinMTU= sets a minimum for the active MTU. Reach= uses the same parser.
#pragma once

#include "rules/rule.hpp"

namespace ib_ready {

// Returns bytes. Throws BadValue.
unsigned mtu_value(std::string_view text);

} // namespace ib_ready
