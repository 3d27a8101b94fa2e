// Settings as their sources state them, before merging.
#pragma once

#include "core/settings/table.hpp"

namespace ibready {

struct Assignment {
    const Setting* setting;
    // Empty to reset the setting.
    std::string value;
    // "FILE:LINE", "kernel command line" or "flag --NAME".
    std::string origin;
};

struct Section {
    SectionKind kind = SectionKind::gate;
    std::string name{};
    std::vector<std::string> host_globs{};
    std::vector<std::string> product_globs{};
    std::vector<Assignment> assignments{};
};

// Checks the value, and throws a UsageError that starts with `label`.
Assignment make_assignment(const Setting& setting, std::string_view value, std::string origin,
                           const std::string& label);

// Sections for flags or the kernel command line, whose lists replace those of earlier sources.
std::vector<Section> overriding_sections(const std::vector<Assignment>& assignments);

} // namespace ibready
