// The ib_ready.FLAG=VALUE words of the kernel command line.
#pragma once

#include "core/settings/section.hpp"

namespace ibready {

// Throws UsageError.
std::vector<Assignment> parse_kernel_command_line(std::string_view text);

inline constexpr std::string_view rescue_word = "ib_ready.infiniband=off";

// Whether the last word on InfiniBand= is the rescue word, however bad the other words are.
bool asks_for_rescue(std::string_view text);

} // namespace ibready
