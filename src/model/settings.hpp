// The settings in force, the description of a setting, and the parsers of values.
#pragma once

#include "base/error.hpp"
#include "model/snapshot.hpp"

#include <memory>

// An item of Ports= or Ignore=, which selects ports by device name, PCI address or GUID.
struct Selector {
    enum class Kind { name, pci, guid };

    // The selector as the user wrote it.
    std::string text;
    Kind kind = Kind::name;
    std::string pattern;
    std::optional<int> port;
    uint64_t guid = 0;

    [[nodiscard]] bool is_wildcard() const;
    [[nodiscard]] bool matches(const Port& candidate) const;
    // Like matches(), but ignores the port number.
    [[nodiscard]] bool matches_device(const Port& candidate) const;
    [[nodiscard]] bool matches_pci(const std::string& address) const;
    // Whether this is a name that matches none of the ports' devices.
    [[nodiscard]] bool is_stray_name(const std::vector<Port>& ports) const;
    // "ib1 is a network interface, of port mlx5_1:1" for a stray name that matches an interface, or else "".
    [[nodiscard]] std::string describe_interface(const std::vector<Port>& ports) const;
};

bool any_matches(const std::vector<Selector>& selectors, const Port& port);

class Rule;

// Where each key was last set, as in Assignment::origin.
using Origins = std::map<std::string_view, std::string>;

enum class When { always, boot, check };

struct Group {
    std::string name;
    std::vector<Selector> ports;
    // Empty for "all".
    std::optional<unsigned> min_ports = 1;
    bool has_explicit_min_ports = false;
    When when = When::always;
    std::set<std::string> units{};
    std::vector<std::shared_ptr<Rule>> rules;
    Origins origins{};

    // Whether the group leaves the number of ports to the default: one in a wait, and in a check all that have worked.
    [[nodiscard]] bool has_default_count() const { return !has_explicit_min_ports && ports.empty(); }
    [[nodiscard]] bool contains(const Port& port) const {
        return port.counted() && (ports.empty() || any_matches(ports, port));
    }
};

enum class Expectation { automatic, required, off };

struct HostIdentity {
    std::string short_name;
    std::string product;

    [[nodiscard]] bool is_unnamed() const {
        return short_name.empty() || short_name == "localhost" || short_name == "(none)";
    }
    // "host gpu07, product DGX H100"
    [[nodiscard]] std::string text() const {
        return "host " + excerpt(short_name) + ", " +
               (product.empty() ? "no product name" : "product " + excerpt(product));
    }
};

struct SkippedSection {
    // "[Require rails]"
    std::string header;
    // "FILE:LINE"
    std::string origin;
    // The Host= or Product= that did not match.
    std::string condition;

    [[nodiscard]] std::string text() const { return header + " at " + origin + " (" + clip(condition, 80) + ")"; }
};

// The defaults are in config/table.cpp.
struct Settings {
    HostIdentity host;
    Expectation infiniband = Expectation::automatic;
    Duration timeout{};
    bool wait = true;
    bool unmatched_fails = false;
    Duration settle{};
    std::vector<Selector> ignore;
    std::string textfile;
    std::string mkey_file;
    std::string node_name_map;
    Duration interval{};
    bool events = false;
    Origins origins;
    // The groups that apply to this run. Never empty.
    std::vector<Group> groups;
    // The groups that When= or Units= excludes from this run.
    std::vector<Group> inactive_groups;
    // True in checks: what has worked on this machine must go on working.
    bool requires_what_has_worked = false;
    // Whether a section or a flag defines any group, even an inactive one.
    bool has_rules = false;
    // "FILE:LINE" of a [Require] section that has neither Host= nor Product=, or "".
    std::string unconditional_section;
    std::vector<SkippedSection> skipped;
    // A warning for each Host= that probably misses a host that it is meant for.
    std::vector<std::string> warnings;
    // The error in the settings files, if these settings are a fallback.
    std::string error;

    [[nodiscard]] std::vector<Group> all_groups() const {
        std::vector<Group> all = groups;
        append(all, inactive_groups);
        return all;
    }
    [[nodiscard]] bool cannot_settle() const { return wait && settle > 0s && settle >= timeout; }
};

inline constexpr const char* cannot_settle_text = "Settle= is not shorter than Timeout=, so no port can pass";

// Each returns one sentence of bounded length, or "".
std::string describe_skipped(const Settings& settings);
std::string describe_warnings(const Settings& settings);

enum class SectionKind { gate, monitor, require };

// Describes one setting for files, flags, --help and --print-config alike.
struct Setting {
    enum class Shape { single, boolean, list };
    // Throws BadValue. A list setting is applied once for each item.
    using Apply = void (*)(std::string_view value, Settings& settings, Group& group);

    SectionKind section = SectionKind::require;
    std::string_view key;
    std::string_view flag;
    Shape shape = Shape::single;
    std::string_view placeholder;
    std::string_view default_value{};
    std::string_view help;
    Apply apply;
    // The rule needs more than sysfs shows, so a dump records its result for the replay.
    bool beyond_sysfs = false;
    // Where checks have a default of their own: its description, and the rule that a group without the key gets.
    std::string_view check_default{};
    std::shared_ptr<Rule> (*make_default_rule)() = nullptr;
};

inline constexpr size_t longest_glob = 256, longest_value = 4096;

// These parsers throw BadValue, which says what was expected.
Selector parse_selector(std::string_view text);
bool boolean_value(std::string_view text);
// The index of `text` in `words`, ignoring case.
size_t keyword_value(std::string_view text, const std::vector<std::string>& words);
Duration timespan_value(std::string_view text);
Duration finite_timespan_value(std::string_view text, Duration least);
// A name without a type gets ".service", as in systemctl.
std::string unit_value(std::string_view text);
// Splits at spaces and commas. Quotes may surround the items or the whole list.
std::vector<std::string> list_items(std::string_view text);
// Globs are limited because matching takes time quadratic in their length.
void check_glob_length(std::string_view pattern);
// Whether the pattern is a Slurm host list and not a glob: a bracket holds a comma or a range such as [01-16].
bool is_host_list(std::string_view pattern);
// Checks the length and the brackets. Rejects a host list, which as a glob would silently match other names.
void check_glob(std::string_view pattern);

std::optional<bool> boolean_word(std::string_view text);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
// Whether the text has only letters, digits, wildcards and the punctuation of device and host names.
bool is_name_pattern(std::string_view text);
