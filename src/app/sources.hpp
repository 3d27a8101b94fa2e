// Reads the settings from all their sources. Every fault throws UsageError.
#pragma once

#include "app/options.hpp"

namespace ibready {

// Merged, for this host.
std::vector<Section> load_sections(const Options& options, const HostIdentity& host);

Settings load_settings(const Options& options, const HostIdentity& host);

// Changes when a settings file is added, removed or written.
std::string settings_stamp(const Options& options);

} // namespace ibready
