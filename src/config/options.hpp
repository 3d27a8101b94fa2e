// The command line, and the settings that it leads to. Every fault throws UsageError.
#pragma once

#include "config/sections.hpp"

#include <limits>
#include <span>

enum class Mode { wait, check, status, monitor, links, counters, probe, dump, print_config, help, version };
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
    // In place of this host's own.
    std::optional<std::string> host;
    std::optional<std::string> product;
    int hops = 1;
    std::optional<Duration> window;
    bool from_host = false;
    bool cabling = false;
    std::vector<Assignment> assignments;

    // Whether a flag gives that setting a value.
    [[nodiscard]] bool sets(std::string_view key) const;
    // The last flag's value for it, or nothing.
    [[nodiscard]] std::string value_of(std::string_view key) const;
};

Options parse_options(const std::vector<std::string>& words);

// A sentence for each flag that the mode takes but does not go by.
std::vector<std::string> flags_without_effect(const Options& options);

// Known even if the command line is bad, or there is no memory to parse it in.
Format format_asked_for(std::span<char*> words);

std::string help_text();

// A flag that is not a setting.
struct Flag {
    enum class Kind { mode, general, of_mode };
    // Throws BadValue.
    using Apply = void (*)(const std::string& value, Options& options);

    std::string_view name;
    // Empty if it takes no value.
    std::string_view placeholder;
    Kind kind;
    // The mode that it chooses, or belongs to.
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

// Those of the files, the kernel command line and the flags, in order and for all hosts.
std::vector<Section> load_sections(const std::vector<SettingsFile>& files, const Options& options);

// Those sections as the mode goes by them.
Settings settings_for_mode(const std::vector<Section>& sections, const Options& options, const HostIdentity& host);

// Changes when a settings file is added, removed or written.
std::string settings_stamp(const Options& options);

// From MKeyFile= or ibdiag.conf: never from a flag or a setting, which every user can read.
Read<uint64_t> load_mkey(const Settings& settings);

struct NodeNameMap {
    std::map<uint64_t, std::string> names;
    // About the lines that are skipped.
    std::string warning;
};

// Lines of `0xGUID "name"`; the first entry for a GUID wins.
NodeNameMap parse_node_name_map(std::string_view text, const std::string& path);

// The m_key line of ibdiag.conf. An error never shows the key.
std::optional<uint64_t> parse_ibdiag_mkey(std::string_view text, const std::string& path);
