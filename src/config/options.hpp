// This module parses the command line. Invalid input throws UsageError.
#pragma once

#include "config/sections.hpp"

#include <limits>
#include <span>

namespace ib_ready {

enum class Mode {
    wait,
    check,
    status,
    monitor,
    links,
    counters,
    probe,
    dump,
    print_config,
    check_config,
    forget,
    help,
    version
};
enum class Format { text, json, nagios, prometheus };
inline constexpr std::array format_names{"text", "json", "nagios", "prometheus"};

inline constexpr int all_hops = std::numeric_limits<int>::max();

struct Options {
    Mode mode = Mode::wait;
    Format format = Format::text;
    bool quiet = false;
    bool debug = false;
    bool retry = false;
    bool health = false;
    std::string unit;
    std::string config;
    std::string sysfs_root;
    std::string dump;
    // --host and --product, which replace this host's own name and product.
    std::optional<std::string> host;
    std::optional<std::string> product;
    // The hosts that --host lists for --check-config, in lower case.
    std::set<std::string> host_list;
    int hops = 1;
    std::optional<Duration> window;
    bool from_host = false;
    bool cabling = false;
    std::vector<Assignment> assignments;

    // Whether a flag gives the setting a value.
    [[nodiscard]] bool sets(std::string_view key) const;
    // The value that the last flag gave the setting, or "".
    [[nodiscard]] std::string value_of(std::string_view key) const;
};

Options parse_options(const std::vector<std::string>& words);

// A warning for each flag that the mode accepts but ignores.
std::vector<std::string> flags_without_effect(const Options& options);

// Finds the format without allocating or throwing, so that usage errors and a lack of memory are reported in it too.
Format format_asked_for(std::span<char*> words);

} // namespace ib_ready
