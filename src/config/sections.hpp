// Parses files, the kernel command line and flags into sections, and merges these. Bad input throws UsageError.
#pragma once

#include "model/settings.hpp"

const std::vector<Setting>& settings_table();
const Setting* setting_with_key(std::string_view key);
const Setting* setting_with_flag(std::string_view flag);
std::string_view section_title(SectionKind kind);
// Throws BadValue.
void apply_value(const Setting& setting, std::string_view value, Settings& settings, Group& group);

struct Assignment {
    const Setting* setting;
    // Empty to reset the setting.
    std::string value;
    // "FILE:LINE", "kernel command line" or "flag --NAME".
    std::string origin;
};

// A section as written in one source, or the result of merging several.
struct Section {
    SectionKind kind = SectionKind::gate;
    std::string name{};
    // "FILE:LINE" of the header. Empty unless the section is from a file.
    std::string origin{};
    std::vector<std::string> hosts{};
    std::vector<std::string> products{};
    std::vector<Assignment> assignments{};

    [[nodiscard]] std::string header() const {
        return fmt::format("[{}{}{}]", section_title(kind), name.empty() ? "" : " ", name);
    }
    // An empty [Require], as in the shipped file, is not a group.
    [[nodiscard]] bool is_group() const {
        return kind == SectionKind::require && !(name.empty() && assignments.empty());
    }
};

inline std::string group_header(const std::string& name) { return Section{SectionKind::require, name}.header(); }

// Parse the values of Host= and Product=. Both throw BadValue.
void add_hosts(Section& section, std::string_view value);
void add_product(Section& section, std::string_view value);
bool is_for_product(const Section& section, const std::string& product);
// Those of `names`, which are in lower case, that match an item of Host=.
std::set<std::string> hosts_meeting(const std::vector<std::string>& items, const std::set<std::string>& names);
// The condition that excludes this host, such as "Host=gpu*", or "" if the section applies.
std::string unmet_condition(const Section& section, const HostIdentity& host);
// "gpu001-064" may be one host's name, or a range without its brackets. Returns the range as "gpu[001-064]", or "".
std::string with_range_brackets(const std::string& item);
// A warning for each Host= that probably misses a host that it is meant for.
std::vector<std::string> host_warnings(const std::vector<Section>& sections, const HostIdentity& host);

// A bad value throws a UsageError that starts with `label`.
Assignment make_assignment(const Setting& setting, std::string_view value, std::string origin,
                           const std::string& label);

// Wraps flags or kernel parameters in sections. Their lists replace those of earlier sources, and do not extend them.
std::vector<Section> overriding_sections(const std::vector<Assignment>& assignments);

// The syntax is that of systemd.syntax(7), but an unknown key or section is an error.
std::vector<Section> parse_settings_file(std::string_view text, const std::string& path);
// Adds quotes if a settings file would otherwise misread the value.
std::string quote_value(const std::string& value);

// Parses the ib_ready.FLAG=VALUE parameters, and skips all others.
std::vector<Assignment> parse_kernel_command_line(std::string_view text);
inline constexpr std::string_view rescue_word = "ib_ready.infiniband=off";
// Whether the last ib_ready.infiniband= parameter says off. Errors in other parameters do not matter.
bool asks_for_rescue(std::string_view text);

// Returns [Gate], [Monitor], [Require], then the named groups, without the assignments that later ones override.
std::vector<Section> merge_sections(const std::vector<Section>& sections, const HostIdentity& host);

// Merges the sections and applies their values. `phase` is When::boot for a wait, When::check for the other modes, and
// When::always for every group. With a `unit`, Units= chooses the groups and `phase` is ignored.
Settings make_settings(const std::vector<Section>& sections, const HostIdentity& host, When phase,
                       const std::string& unit = "");
// Gives each group in force the defaults of checks, for the keys that the group does not set.
void add_check_defaults(Settings& settings);
