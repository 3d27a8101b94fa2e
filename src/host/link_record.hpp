// This module converts the history of a port's error counters to and from a line of /run/ib-ready/links.
#pragma once

#include "model/snapshot.hpp"

namespace ib_ready {

// Entries with a time in the future are dropped, because they would never expire.
LinkHistory parse_history(const std::string& line, Duration now);
std::string history_line(const LinkHistory& history);
// The key includes the GUID, so that a new adapter in the same slot starts with no history.
std::string history_key(const Port& port);
// The counters that rules have read, each with the time at which its read began. The default of MaxFlaps= reads its
// counter with the details.
std::map<std::string, std::pair<uint64_t, Time>> counters_to_follow(const Port& port);

} // namespace ib_ready
