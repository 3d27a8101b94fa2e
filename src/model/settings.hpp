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
    When when = When::always;
    std::vector<std::shared_ptr<const Rule>> rules;

    [[nodiscard]] bool holds(const Port& port) const {
        return port.counted() && (ports.empty() || any_matches(ports, port));
    }
};

enum class Expectation { automatic, required, off };

struct HostIdentity {
    std::string short_name;
    std::string product;
};

// Defaults stand in the settings table.
struct Settings {
    HostIdentity host;
    Expectation infiniband = Expectation::automatic;
    Duration timeout{};
    bool wait = true;
    Duration settle{};
    std::vector<Selector> ignore;
    std::string textfile;
    std::string mkey_file;
    std::string node_name_map;
    Duration interval{};
    bool events = false;
    // Never empty.
    std::vector<Group> groups;
};

enum class SectionKind { gate, monitor, require };

// Files, flags, --help and --print-config all go by this one description.
struct Setting {
    enum class Shape { single, boolean, list };
    // Throws BadValue. A list setting is applied once for each item.
    using Apply = void (*)(std::string_view value, Settings& settings, Group& group);

    SectionKind section;
    std::string_view key;
    std::string_view flag;
    Shape shape;
    std::string_view placeholder;
    std::string_view default_value;
    std::string_view help;
    Apply apply;
};

// Each of these throws BadValue with what it expected.
Selector parse_selector(std::string_view text);
bool boolean_value(std::string_view text);
// The index of the word, whatever its letter case.
size_t keyword_value(std::string_view text, const std::vector<std::string>& words);
Duration timespan_value(std::string_view text);
Duration finite_timespan_value(std::string_view text, Duration least);
// Splits at spaces and commas. Quotes may surround the items or the whole list.
std::vector<std::string> list_items(std::string_view text);
// Matching takes time with the square of a glob's length.
void check_glob_length(std::string_view pattern);
// Also rejects a host list, node[01-16], which as a glob would quietly match other names.
void check_glob(std::string_view pattern);

std::optional<bool> boolean_word(std::string_view text);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
// Letters, digits, the punctuation of device and host names, and wildcards.
bool is_name_pattern(std::string_view text);
