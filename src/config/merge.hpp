// This module merges the sections of all sources into the settings that apply.
#pragma once

#include "config/sections.hpp"

namespace ib_ready {

// Wraps flags or kernel parameters in sections. Their lists replace those of earlier sources, and do not extend them.
std::vector<Section> overriding_sections(const std::vector<Assignment>& assignments);

// Returns [Gate], [Monitor], [Require], then the named groups, without the assignments that later ones override.
std::vector<Section> merge_sections(const std::vector<Section>& sections, const HostIdentity& host);

// Merges the sections and applies their values. `phase` is When::boot for a wait, When::check for the other modes, and
// When::always to get every group. If `unit` is set, Units= chooses the groups and `phase` is ignored.
Settings make_settings(const std::vector<Section>& sections, const HostIdentity& host, When phase,
                       const std::string& unit = "");
// Adds the default rules of checks to each active group that does not set their keys.
void add_check_defaults(Settings& settings);

} // namespace ib_ready
