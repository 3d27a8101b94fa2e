// The command line, and the settings that result. Bad input throws UsageError.
#pragma once

#include "config/sections.hpp"

#include <limits>
#include <span>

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
    // What --host names under --check-config, in lower case.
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

std::string help_text();

// A flag that is not a setting.
struct Flag {
    enum class Kind { mode, general, sub_option };
    // Throws BadValue.
    using Apply = void (*)(const std::string& value, Options& options);

    std::string_view name;
    // Empty if the flag takes no value.
    std::string_view placeholder;
    Kind kind;
    // The mode that a `mode` flag selects, or that a `sub_option` needs.
    Mode mode;
    std::string_view help;
    Apply apply = nullptr;
};

const std::vector<Flag>& flags_table();

struct SettingsFile {
    std::string path;
    std::string text;
};

std::vector<SettingsFile> read_settings_files(const Options& options);

// The sections of the files, the kernel command line and the flags, in that order. Host= is not applied yet.
std::vector<Section> load_sections(const std::vector<SettingsFile>& files, const Options& options);

// The settings for this host, with the groups that apply to the mode and to --unit.
Settings settings_for_mode(const std::vector<Section>& sections, const Options& options, const HostIdentity& host);

// Changes when a settings file is added, removed or written.
std::string settings_stamp(const Options& options);

// Changes when that one file does, also in its owner or mode.
std::string file_stamp(const std::string& path);

// A finding for each drop-in, or file of --config, that is empty and masks no other file.
std::vector<std::string> empty_file_findings(const std::vector<SettingsFile>& files);

std::string mkey_path(const Settings& settings);
// Reads the M_Key from MKeyFile= or ibdiag.conf. No flag or setting holds the key, since every user can read those.
Read<uint64_t> load_mkey(const Settings& settings);

struct NodeNameMap {
    std::map<uint64_t, std::string> names;
    // Names the first malformed line, if any.
    std::string warning;
};

// Lines of `0xGUID "name"`; the first entry for a GUID wins.
NodeNameMap parse_node_name_map(std::string_view text, const std::string& path);

// The m_key line of ibdiag.conf. An error never shows the key.
std::optional<uint64_t> parse_ibdiag_mkey(std::string_view text, const std::string& path);
