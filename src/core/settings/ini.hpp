// Settings files, in the syntax of systemd.syntax(7). Nothing is skipped: every fault throws UsageError.
#pragma once

#include "core/settings/section.hpp"

namespace ibready {

// For all files together.
inline constexpr size_t settings_size_limit = size_t{1} << 20U;

std::vector<Section> parse_settings_file(std::string_view text, const std::string& path);

// The value as a file must state it to mean the same.
std::string quote_value(const std::string& value);

} // namespace ibready
