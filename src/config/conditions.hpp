// Host= and Product= limit a section to some hosts. This module parses them, and tests a host against them.
#pragma once

#include "config/sections.hpp"

namespace ib_ready {

// These parse the values of Host= and Product=. Both throw BadValue.
void add_hosts(Section& section, std::string_view value);
void add_product(Section& section, std::string_view value);
bool is_for_product(const Section& section, const std::string& product);
// Returns the names that match an item of Host=. `names` must be in lower case.
std::set<std::string> hosts_meeting(const std::vector<std::string>& items, const std::set<std::string>& names);
// The condition that excludes this host, such as "Host=gpu*", or "" if the section applies.
std::string unmet_condition(const Section& section, const HostIdentity& host);
// "gpu001-064" may be one host's name, or a range without its brackets. Returns the range as "gpu[001-064]", or "".
std::string with_range_brackets(const std::string& item);
// A warning for each Host= that probably misses a host that it is meant for.
std::vector<std::string> host_warnings(const std::vector<Section>& sections, const HostIdentity& host);

} // namespace ib_ready
