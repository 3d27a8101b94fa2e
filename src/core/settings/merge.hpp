// From the sections of all sources to the settings in force.
#pragma once

#include "core/settings/section.hpp"

namespace ibready {

// [Gate], [Monitor], [Require], then the named groups. Only the assignments that still count remain.
std::vector<Section> merge_sections(const std::vector<Section>& sections, const HostIdentity& host);

// `phase` is When::boot for a wait, When::check for the other modes, When::always for every group.
Settings make_settings(const std::vector<Section>& merged, const HostIdentity& host, When phase);

} // namespace ibready
