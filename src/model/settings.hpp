// This module defines the settings that apply to a run, and the description of one setting.
#pragma once

#include "base/error.hpp"
#include "model/selector.hpp"
#include "model/snapshot.hpp"

#include <memory>

namespace ib_ready {

class Rule;

// Where each key was last set, as in Assignment::origin.
using Origins = std::map<std::string_view, std::string>;

enum class When { always, boot, check };

struct Group {
    std::string name;
    std::vector<Selector> ports;
    // This is empty for MinPorts=all.
    std::optional<unsigned> min_ports = 1;
    bool has_explicit_min_ports = false;
    When when = When::always;
    std::set<std::string> units{};
    std::vector<std::shared_ptr<Rule>> rules;
    Origins origins{};

    // Whether the default number of ports applies. A wait then requires one port, and a check requires as many as have
    // been up at the same time.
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
    // Returns text such as "host gpu07, product DGX H100".
    [[nodiscard]] std::string text() const {
        return "host " + excerpt(short_name) + ", " +
               (product.empty() ? "no product name" : "product " + excerpt(product));
    }
};

struct SkippedSection {
    // The section's header, such as "[Require rails]".
    std::string header;
    // The "FILE:LINE" of the header.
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
    // True in checks. Whatever has worked on this machine must then still work.
    bool requires_what_has_worked = false;
    // Whether a section or a flag defines any group, even an inactive one.
    bool has_rules = false;
    // The "FILE:LINE" of a [Require] section that has neither Host= nor Product=, or "".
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

// Describes one setting. The file parser, the flags, --help and --print-config all use this description.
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
    // These are set if checks have a different default. `check_default` describes it, and `make_default_rule` makes the
    // rule for a group that does not set the key.
    std::string_view check_default{};
    std::shared_ptr<Rule> (*make_default_rule)() = nullptr;
};

} // namespace ib_ready
