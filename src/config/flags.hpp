// This module lists the flags that are not settings, and writes the text of --help.
#pragma once

#include "config/options.hpp"

namespace ib_ready {

std::string help_text();

// A flag that is not a setting.
struct Flag {
    enum class Kind { mode, general, sub_option };
    // Throws BadValue.
    using Apply = void (*)(const std::string& value, Options& options);

    std::string_view name;
    // Empty if the flag takes no value.
    std::string_view placeholder;
    Kind kind;
    // A `mode` flag selects this mode. A `sub_option` flag is valid only in this mode.
    Mode mode;
    std::string_view help;
    Apply apply = nullptr;
};

const std::vector<Flag>& flags_table();

} // namespace ib_ready
