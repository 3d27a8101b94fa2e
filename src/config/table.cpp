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
         "auto: a host without InfiniBand passes. required: such a host fails. off: every host passes",
         [](Value v, Settings& s, Group&) {
             s.infiniband = static_cast<Expectation>(keyword_value(v, {"auto", "required", "off"}));
         }},
        {gate, "Timeout", "timeout", single, "SPAN", "180s",
         "How long to wait. 0 reads the ports once, and infinity never gives up",
         [](Value v, Settings& s, Group&) { s.timeout = timespan_value(v); }},
        {gate, "Wait", "wait", boolean, "BOOL", "yes",
         "no: log the result, and let the boot continue even if the host is not ready",
         [](Value v, Settings& s, Group&) { s.wait = boolean_value(v); }},
        {gate, "Settle", "settle", single, "SPAN", "0",
         "End a wait only when the host has stayed ready for this long",
         [](Value v, Settings& s, Group&) { s.settle = finite_timespan_value(v, 0s); }},
        {gate, "Unmatched", "unmatched", single, "pass|fail", "pass",
         "fail: a host with InfiniBand fails if no [Require] section applies to it",
         [](Value v, Settings& s, Group&) { s.unmatched_fails = keyword_value(v, {"pass", "fail"}) == 1; }},
        {gate, "Ignore", "ignore", list, "SELECTORS", "",
         "Ports that ib-ready does not check",
         [](Value v, Settings& s, Group&) { s.ignore.push_back(parse_selector(v)); }},
        {gate, "Textfile", "textfile", single, "FILE", "",
         "Write Prometheus metrics to this file",
         [](Value v, Settings& s, Group&) { s.textfile = path_value(v); }},
        {gate, "MKeyFile", "mkey-file", single, "FILE", "",
         "A file of mode 600 with the fabric's management key (M_Key). Without it, m_key in ibdiag.conf is used",
         [](Value v, Settings& s, Group&) { s.mkey_file = path_value(v); }},
        {gate, "NodeNameMap", "node-name-map", single, "FILE", "/etc/rdma/ib-node-name-map",
         "A file with names for the switches and hosts that --links shows",
         [](Value v, Settings& s, Group&) { s.node_name_map = path_value(v); }},

        {monitor, "Interval", "interval", single, "SPAN", "10s",
         "How often --monitor reads the ports",
         [](Value v, Settings& s, Group&) { s.interval = finite_timespan_value(v, 10ms); }},
        {monitor, "Events", "events", boolean, "BOOL", "no",
         "Notice port changes at once. The drivers then cannot be unloaded",
         [](Value v, Settings& s, Group&) { s.events = boolean_value(v); }},

        {require, "Ports", "ports", list, "SELECTORS", "",
         "The group of ports that the options below apply to (default: every port)",
         [](Value v, Settings&, Group& g) { g.ports.push_back(parse_selector(v)); }},
        {require, "MinPorts", "min-ports", single, "N|all", "1",
         "How many ports of the group must be ready. If you give --ports but not this option, all must be ready",
         [](Value v, Settings&, Group& g) { g.min_ports = count_value(v); },
         false, "as many as have been up together"},
        {require, "When", "when", single, "WHEN", "always",
         "When the group applies: always, boot (in waits) or check (in the other modes)",
         [](Value v, Settings&, Group& g) {
             g.when = static_cast<When>(keyword_value(v, {"always", "boot", "check"}));
         }},
        {require, "Units", "units", list, "UNITS", "",
         "The units that need this group. See --unit",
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
