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

// The syntax of systemd.time(7), in any letter case. A bare number is seconds.
std::optional<Duration> parse_timespan(std::string_view text);

// "250ms", "12.3s", "3min 20s", "2h 5min".
std::string format_timespan(Duration span);

} // namespace ib_ready
