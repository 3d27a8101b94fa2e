#include "config/table.hpp"

#include "rules/all_rules.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

static std::string path_value(std::string_view text) {
    if (text.ends_with('/'))
        throw BadValue("the path of a file, not of a folder");
    return std::string(text);
}

// Empty for "all".
static std::optional<unsigned> count_value(std::string_view text) {
    if (equal_ignoring_case(text, "all"))
        return std::nullopt;
    const auto count = parse_digits(text);
    if (!count || *count < 1 || *count > 65535)
        throw BadValue("a number from 1 to 65535, or all");
    return static_cast<unsigned>(*count);
}

static std::vector<Setting> plain_settings() {
    using enum SectionKind;
    using enum Setting::Shape;
    using Value = std::string_view;
    // clang-format off
    return {
        {gate, "InfiniBand", "infiniband", single, "MODE", "auto",
         "auto: a host without it passes; required: it does not; off: always pass",
         [](Value v, Settings& s, Group&) {
             s.infiniband = static_cast<Expectation>(keyword_value(v, {"auto", "required", "off"}));
         }},
        {gate, "Timeout", "timeout", single, "SPAN", "180s",
         "Length of the whole wait; 0 checks once; infinity is allowed",
         [](Value v, Settings& s, Group&) { s.timeout = timespan_value(v); }},
        {gate, "Wait", "wait", boolean, "BOOL", "yes",
         "no: log the verdict and release the boot whatever it is",
         [](Value v, Settings& s, Group&) { s.wait = boolean_value(v); }},
        {gate, "Settle", "settle", single, "SPAN", "0",
         "End a wait only after being ready this long without a break",
         [](Value v, Settings& s, Group&) { s.settle = finite_timespan_value(v, 0s); }},
        {gate, "Unmatched", "unmatched", single, "pass|fail", "pass",
         "fail: a host with InfiniBand must match a [Require] section",
         [](Value v, Settings& s, Group&) { s.unmatched_fails = keyword_value(v, {"pass", "fail"}) == 1; }},
        {gate, "Ignore", "ignore", list, "SELECTORS", "",
         "Ports that never count",
         [](Value v, Settings& s, Group&) { s.ignore.push_back(parse_selector(v)); }},
        {gate, "Textfile", "textfile", single, "FILE", "",
         "Where to keep the Prometheus metrics",
         [](Value v, Settings& s, Group&) { s.textfile = path_value(v); }},
        {gate, "MKeyFile", "mkey-file", single, "FILE", "",
         "A root-only file that holds the M_Key; else m_key in ibdiag.conf is used",
         [](Value v, Settings& s, Group&) { s.mkey_file = path_value(v); }},
        {gate, "NodeNameMap", "node-name-map", single, "FILE", "/etc/rdma/ib-node-name-map",
         "Names for the nodes that --links lists",
         [](Value v, Settings& s, Group&) { s.node_name_map = path_value(v); }},

        {monitor, "Interval", "interval", single, "SPAN", "10s",
         "Time between the monitor's polls",
         [](Value v, Settings& s, Group&) { s.interval = finite_timespan_value(v, 10ms); }},
        {monitor, "Events", "events", boolean, "BOOL", "no",
         "Hold verbs handles, to see port changes at once",
         [](Value v, Settings& s, Group&) { s.events = boolean_value(v); }},

        {require, "Ports", "ports", list, "SELECTORS", "",
         "The group's ports: mlx5_0, mlx5_0:1, mlx5_*, pci:ADDRESS, guid:0x...",
         [](Value v, Settings&, Group& g) { g.ports.push_back(parse_selector(v)); }},
        {require, "MinPorts", "min-ports", single, "N|all", "1",
         "How many of them must be ready; all by default once ports are named",
         [](Value v, Settings&, Group& g) { g.min_ports = count_value(v); },
         false, "as many as have been up together"},
        {require, "When", "when", single, "WHEN", "always",
         "always; boot: only in waits; check: only in the other modes",
         [](Value v, Settings&, Group& g) {
             g.when = static_cast<When>(keyword_value(v, {"always", "boot", "check"}));
         }},
        {require, "Units", "units", list, "UNITS", "",
         "Held units that wait for this group, and for no group that does not name them",
         [](Value v, Settings&, Group& g) { g.units.insert(unit_value(v)); }},
    };
    // clang-format on
}

const std::vector<Setting>& settings_table() {
    static const std::vector<Setting> table = [] {
        std::vector<Setting> all = plain_settings();
        append(all, rule_settings());
        return all;
    }();
    return table;
}

const Setting* setting_with_key(std::string_view key) {
    for (const Setting& setting : settings_table())
        if (equal_ignoring_case(setting.key, key))
            return &setting;
    return nullptr;
}

const Setting* setting_with_flag(std::string_view flag) {
    for (const Setting& setting : settings_table())
        if (setting.flag == flag)
            return &setting;
    return nullptr;
}

std::string_view section_title(SectionKind kind) {
    constexpr std::array titles{"Gate", "Monitor", "Require"};
    return titles.at(static_cast<size_t>(kind));
}

void apply_value(const Setting& setting, std::string_view value, Settings& settings, Group& group) {
    if (value.empty())
        return;
    const std::vector<std::string> items =
        setting.shape == Setting::Shape::list ? list_items(value) : std::vector{std::string(value)};
    if (items.empty())
        throw BadValue("at least one item, or nothing at all to reset the list");
    for (const std::string& item : items) {
        const size_t rules_before = group.rules.size();
        setting.apply(item, settings, group);
        if (group.rules.size() > rules_before) {
            group.rules.back()->setting = &setting;
            group.rules.back()->value = item;
        }
        // Checked last, so that an overlong glob is reported with the lower limit for globs.
        if (item.size() > longest_value)
            throw BadValue(format_text("a value of at most {} bytes", longest_value));
    }
}

Assignment make_assignment(const Setting& setting, std::string_view value, std::string origin,
                           const std::string& label) {
    value = trim(value);
    try {
        if (std::ranges::any_of(value, [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7F; }))
            throw BadValue("text without control characters");
        Settings scratch;
        Group group;
        apply_value(setting, value, scratch, group);
    } catch (const BadValue& expected) {
        throw UsageError(label + "=" + excerpt(value) + ": expected " + expected.what());
    }
    return {&setting, std::string(value), std::move(origin)};
}

} // namespace ib_ready
