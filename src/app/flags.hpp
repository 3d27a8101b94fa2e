// The flags that are not settings.
#pragma once

#include "app/options.hpp"

namespace ibready {

struct Flag {
    enum class Kind { mode, general, of_mode };
    // Throws BadValue.
    using Apply = void (*)(const std::string& value, Options& options);

    std::string_view name;
    // Empty if it takes no value.
    std::string_view placeholder;
    Kind kind;
    // The mode that it chooses, or belongs to.
    Mode mode;
    std::string_view help;
    Apply apply = nullptr;
};

const std::vector<Flag>& flags_table();

} // namespace ibready
