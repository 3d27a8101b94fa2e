// The command line.
#pragma once

#include "core/settings/section.hpp"

#include <limits>

namespace ibready {

enum class Mode { wait, check, status, monitor, links, counters, print_config, help, version };
enum class Format { text, json, nagios, prometheus };

inline constexpr int all_hops = std::numeric_limits<int>::max();

struct Options {
    Mode mode = Mode::wait;
    Format format = Format::text;
    bool quiet = false;
    bool retry = false;
    std::string config;
    std::string sysfs_root;
    int hops = 1;
    std::optional<Duration> window;
    bool from_host = false;
    bool cabling = false;
    std::vector<Assignment> assignments;

    // Whether a flag gives that setting a value.
    [[nodiscard]] bool sets(std::string_view key) const;
};

// Throws UsageError.
Options parse_options(const std::vector<std::string>& words);

// Known even if the command line is bad, since Nagios has its own status for that.
bool asks_for_nagios(const std::vector<std::string>& words);

std::string help_text();

} // namespace ibready
