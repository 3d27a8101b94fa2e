// From files, the kernel command line and flags to the settings in force. Every fault throws UsageError.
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

// As a source states it.
struct Section {
    SectionKind kind = SectionKind::gate;
    std::string name{};
    // "FILE:LINE" of its header, if it is from a file.
    std::string origin{};
    std::vector<std::string> hosts{};
    std::vector<std::string> products{};
    std::vector<Assignment> assignments{};

    [[nodiscard]] std::string header() const {
        return fmt::format("[{}{}{}]", section_title(kind), name.empty() ? "" : " ", name);
    }
    // The shipped file has a [Require] without settings.
    [[nodiscard]] bool is_group() const {
        return kind == SectionKind::require && !(name.empty() && assignments.empty());
    }
};

// The values of Host= and Product=. They throw BadValue.
void add_hosts(Section& section, std::string_view value);
void add_product(Section& section, std::string_view value);
// Such as "Host=gpu*", or nothing if the section is for this host.
std::string unmet_condition(const Section& section, const HostIdentity& host);
// A sentence for each Host= that is likely to miss a host that it is meant for.
std::vector<std::string> host_warnings(const std::vector<Section>& sections, const HostIdentity& host);

// Checks the value, and throws a UsageError that starts with `label`.
Assignment make_assignment(const Setting& setting, std::string_view value, std::string origin,
                           const std::string& label);

// Sections for flags or the kernel command line, whose lists replace those of earlier sources.
std::vector<Section> overriding_sections(const std::vector<Assignment>& assignments);

// In the syntax of systemd.syntax(7). Nothing is skipped.
std::vector<Section> parse_settings_file(std::string_view text, const std::string& path);
// The value as a file must state it to mean the same.
std::string quote_value(const std::string& value);

// The ib_ready.FLAG=VALUE words.
std::vector<Assignment> parse_kernel_command_line(std::string_view text);
inline constexpr std::string_view rescue_word = "ib_ready.infiniband=off";
// Whether the last word on InfiniBand= is the rescue word, however bad the other words are.
bool asks_for_rescue(std::string_view text);

// [Gate], [Monitor], [Require], then the named groups. Only the assignments that still count remain.
std::vector<Section> merge_sections(const std::vector<Section>& sections, const HostIdentity& host);

// Merges them first. `phase` is When::boot for a wait, When::check for the other modes, When::always for every group.
// With a `unit`, the groups are those that hold it, whatever the phase.
Settings make_settings(const std::vector<Section>& sections, const HostIdentity& host, When phase,
                       const std::string& unit = "");
