// The ib_ready.FLAG=VALUE words of the kernel command line.
#pragma once

#include "core/settings/section.hpp"

namespace ibready {

// Throws UsageError.
std::vector<Assignment> parse_kernel_command_line(std::string_view text);

} // namespace ibready
