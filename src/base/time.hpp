// This module parses and prints time spans. It has no clock, because pure code gets the time as an argument.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace ib_ready {

using Duration = std::chrono::microseconds;
// The time since the program started.
using Time = Duration;

using namespace std::chrono_literals;

inline constexpr Duration forever = Duration::max();

constexpr Time time_after(Time start, Duration span) { return span > forever - start ? forever : start + span; }

constexpr double to_seconds(Duration span) { return std::chrono::duration<double>(span).count(); }

// Accepts the syntax of systemd.time(7), in upper or lower case. A number without a unit is in seconds.
std::optional<Duration> parse_timespan(std::string_view text);

// Returns text such as "250ms", "12.3s", "3min 20s" or "2h 5min".
std::string format_timespan(Duration span);

} // namespace ib_ready
