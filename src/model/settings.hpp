// The settings in force, and how one is described and parsed.
#pragma once

#include "base/error.hpp"
#include "model/snapshot.hpp"

#include <memory>

// One of the ways in which Ports= and Ignore= name a port.
struct Selector {
    enum class Kind { name, pci, guid };

    // As the user wrote it.
    std::string text;
    Kind kind = Kind::name;
    std::string pattern;
    std::optional<int> port;
    uint64_t guid = 0;

    [[nodiscard]] bool is_wildcard() const;
    [[nodiscard]] bool matches(const Port& candidate) const;
    // Whatever the port number.
    [[nodiscard]] bool matches_device(const Port& candidate) const;
    [[nodiscard]] bool matches_pci(const std::string& address) const;
};

bool any_matches(const std::vector<Selector>& selectors, const Port& port);

class Rule;

enum class When { always, boot, check };

struct Group {
    std::string name;
    std::vector<Selector> ports;
    // Empty for "all".
    std::optional<unsigned> min_ports = 1;
    bool states_min_ports = false;
    When when = When::always;
    std::set<std::string> units{};
    std::vector<std::shared_ptr<Rule>> rules;

    [[nodiscard]] bool holds(const Port& port) const {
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

// Defaults stand in the settings table.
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
    // Never empty.
    std::vector<Group> groups;
    // Those that When= or Units= keeps for other calls.
    std::vector<Group> idle_groups;
    // Some group, idle or not, comes from a section or a flag.
    bool has_rules = false;
    // The origin of a file's section that makes such a group on every host, or nothing.
    std::string rules_for_all;
    std::vector<SkippedSection> skipped;
    // On each Host= that may miss a host that it is meant for.
    std::vector<std::string> warnings;
    // What is wrong with the settings on disk, if these older ones stand in for them.
    std::string error;

    [[nodiscard]] std::vector<Group> all_groups() const {
        std::vector<Group> all = groups;
        append(all, idle_groups);
        return all;
    }
    [[nodiscard]] bool cannot_settle() const { return wait && settle > 0s && settle >= timeout; }
};

inline constexpr const char* cannot_settle_text = "Settle= is not shorter than Timeout=, so no port can pass";

// One sentence of bounded length, or nothing.
std::string describe_skipped(const Settings& settings);
std::string describe_warnings(const Settings& settings);

enum class SectionKind { gate, monitor, require };

// Files, flags, --help and --print-config all go by this one description.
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
    // The rule needs more than sysfs shows, so a dump keeps its judgement.
    bool beyond_sysfs = false;
};

inline constexpr size_t longest_glob = 256, longest_value = 4096;

// Each of these throws BadValue with what it expected.
Selector parse_selector(std::string_view text);
bool boolean_value(std::string_view text);
// The index of the word, whatever its letter case.
size_t keyword_value(std::string_view text, const std::vector<std::string>& words);
Duration timespan_value(std::string_view text);
Duration finite_timespan_value(std::string_view text, Duration least);
// As systemctl takes it: a name without a type is a service.
std::string unit_value(std::string_view text);
// Splits at spaces and commas. Quotes may surround the items or the whole list.
std::vector<std::string> list_items(std::string_view text);
// Matching takes time with the square of a glob's length.
void check_glob_length(std::string_view pattern);
// Whether a bracket holds a comma or a range of numbers, as in node[01-16], and so is not meant as a glob's.
bool is_host_list(std::string_view pattern);
// Also rejects a host list, which as a glob would quietly match other names.
void check_glob(std::string_view pattern);

std::optional<bool> boolean_word(std::string_view text);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
// Letters, digits, the punctuation of device and host names, and wildcards.
bool is_name_pattern(std::string_view text);
