// Files, the kernel command line and flags are all parsed into sections. This module defines a section.
#pragma once

#include "config/table.hpp"

namespace ib_ready {

// A section as written in one source, or the result of merging several.
struct Section {
    SectionKind kind = SectionKind::gate;
    std::string name{};
    // "FILE:LINE" of the header. Empty unless the section is from a file.
    std::string origin{};
    std::vector<std::string> hosts{};
    std::vector<std::string> products{};
    std::vector<Assignment> assignments{};

    [[nodiscard]] std::string header() const {
        return format_text("[{}{}{}]", section_title(kind), name.empty() ? "" : " ", name);
    }
    // An empty [Require], as in the shipped file, is not a group.
    [[nodiscard]] bool is_group() const {
        return kind == SectionKind::require && !(name.empty() && assignments.empty());
    }
};

inline std::string group_header(const std::string& name) { return Section{SectionKind::require, name}.header(); }

} // namespace ib_ready
