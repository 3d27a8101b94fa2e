// Every JSON output. Keys are added, never changed; what was not read is null.
#pragma once

#include "core/judge/verdict.hpp"
#include "core/output/listings.hpp"
#include "core/settings/section.hpp"

namespace ibready {

std::string verdict_json(const Snapshot& snapshot, const Assessment& assessment);
std::string links_json(const Scan& scan);
std::string counters_json(const std::vector<PortCounters>& ports, std::optional<Duration> window);
std::string config_json(const std::vector<Section>& sections);

} // namespace ibready
