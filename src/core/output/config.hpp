// --print-config: the settings in force, as a file that means the same.
#pragma once

#include "core/settings/section.hpp"

namespace ibready {

// The merged sections that are in force, with an assignment from "default" for each key that none sets.
std::vector<Section> with_defaults(const std::vector<Section>& merged, const HostIdentity& host);

inline constexpr std::string_view default_origin = "default";

std::string config_text(const std::vector<Section>& sections);

} // namespace ibready
