// The one description of each setting. Files, flags, --help and --print-config all read it.
#pragma once

#include "core/settings/settings.hpp"

namespace ibready {

enum class SectionKind { gate, monitor, require };

struct Setting {
    enum class Shape { single, boolean, list };
    // Throws BadValue. A list setting is applied once for each item.
    using Apply = void (*)(std::string_view value, Settings& settings, Group& group);

    SectionKind section;
    std::string_view key;
    std::string_view flag;
    Shape shape;
    std::string_view placeholder;
    std::string_view default_value;
    std::string_view help;
    Apply apply;
};

const std::vector<Setting>& settings_table();
const Setting* setting_with_key(std::string_view key);
const Setting* setting_with_flag(std::string_view flag);
std::string_view section_title(SectionKind kind);

// Throws BadValue.
void apply_value(const Setting& setting, std::string_view value, Settings& settings, Group& group);

} // namespace ibready
