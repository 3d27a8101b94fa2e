// This module parses a settings file into sections. Invalid input throws UsageError.
#pragma once

#include "config/sections.hpp"

namespace ib_ready {

// The syntax is that of systemd.syntax(7), but an unknown key or section is an error.
std::vector<Section> parse_settings_file(std::string_view text, const std::string& path);
// Adds quotes if a settings file would otherwise misread the value.
std::string quote_value(const std::string& value);

} // namespace ib_ready
