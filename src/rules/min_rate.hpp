// MinRate= sets a minimum for the link rate. Reach= uses the same parser, and --status uses the same read.
#pragma once

#include "rules/rule.hpp"

namespace ib_ready {

// Returns Mb/s. Throws BadValue.
uint32_t rate_value(std::string_view text);
Result<Rate> read_rate(PortSource& source);

} // namespace ib_ready
