// This module parses the settings on the kernel command line. Invalid input throws UsageError.
#pragma once

#include "config/sections.hpp"

namespace ib_ready {

// Parses the ib_ready.FLAG=VALUE parameters, and skips all others.
std::vector<Assignment> parse_kernel_command_line(std::string_view text);
inline constexpr std::string_view rescue_word = "ib_ready.infiniband=off";
// Whether the last ib_ready.infiniband= parameter says off. Errors in other parameters do not matter.
bool asks_for_rescue(std::string_view text);

} // namespace ib_ready
