// This module has the table of all settings, and applies a value to a setting. The settings that are rules are defined
// in src/rules.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

const std::vector<Setting>& settings_table();
const Setting* setting_with_key(std::string_view key);
const Setting* setting_with_flag(std::string_view flag);
std::string_view section_title(SectionKind kind);
// Throws BadValue.
void apply_value(const Setting& setting, std::string_view value, Settings& settings, Group& group);

struct Assignment {
    const Setting* setting;
    // Empty to reset the setting.
    std::string value;
    // "FILE:LINE", "kernel command line" or "flag --NAME".
    std::string origin;
};

// A bad value throws a UsageError that starts with `label`.
Assignment make_assignment(const Setting& setting, std::string_view value, std::string origin,
                           const std::string& label);

} // namespace ib_ready
