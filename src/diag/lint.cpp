#include "diag/lint.hpp"

#include "diag/listing.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

// A selector that matches nothing yet is counted as one port.
std::string too_few_selectors(const Group& group, const std::vector<Port>& ports) {
    if (group.ports.empty() || std::ranges::any_of(group.ports, &Selector::is_wildcard))
        return "";
    std::set<std::string> unmatched;
    for (const Selector& selector : group.ports)
        if (std::ranges::none_of(ports, [&](const Port& port) { return selector.matches(port); }))
            unmatched.insert(selector.text);
    const size_t named = ports.size() + unmatched.size();
    if (group.min_ports <= named)
        return "";
    return format_text("has MinPorts={}, but Ports= names only {}{}", *group.min_ports, named,
                       unmatched.empty() ? "" : ", unless a device has several ports");
}

std::string fabric_rule_on_omni_path(const Group& group, const std::vector<Port>& ports) {
    const auto port = std::ranges::find_if(ports, &Port::omni_path);
    const auto rule =
        std::ranges::find_if(group.rules, [](const auto& each) { return each->questions().sends_packets(); });
    if (port == ports.end() || rule == group.rules.end())
        return "";
    return format_text("has {}=, which the Omni-Path port {} can never meet{}", (*rule)->setting->key, port->name(),
                       group.when == When::check ? "" : ", so a boot that needs it waits for all of Timeout=");
}

bool has_requirements(const Group& group) {
    return !group.has_default_count() ||
           !std::ranges::all_of(group.rules, [](const auto& rule) { return rule->is_default; });
}

// IPoIB's usual names are suspect even where the host's interfaces are not known.
std::string named_interface(const std::vector<Selector>& selectors, const std::vector<Port>& ports) {
    for (const Selector& selector : selectors) {
        if (const Fault fault = selector.interface_fault(ports))
            return fault.message();
        if (selector.is_stray_name(ports) && glob_matches("ib[[0-9]*", selector.pattern))
            return selector.text + " looks like a network interface";
    }
    return "";
}

std::string origin_of(const Origins& origins, std::string_view key) {
    return origins.contains(key) ? origins.at(key) : "";
}

} // namespace

std::vector<Flaw> flaws_of(const Settings& settings, const Snapshot& snapshot) {
    std::vector<Flaw> flaws;
    if (settings.unmatched_fails && !settings.unconditional_section.empty())
        flaws.push_back({origin_of(settings.origins, "Unmatched"),
                         "Unmatched=fail can fail no host, since the section at " + settings.unconditional_section +
                             " has neither Host= nor Product="});
    if (settings.cannot_settle())
        flaws.push_back({origin_of(settings.origins, "Settle"), cannot_settle_text, true});
    if (const std::string interface = named_interface(settings.ignore, snapshot.ports); !interface.empty())
        flaws.push_back({origin_of(settings.origins, "Ignore"), "Ignore= takes ports, but " + interface});
    for (const Group& group : settings.all_groups()) {
        if (const std::string flaw = too_few_selectors(group, ports_of(group, snapshot)); !flaw.empty())
            flaws.push_back({origin_of(group.origins, "MinPorts"), group_header(group.name) + " " + flaw, true});
        if (const std::string interface = named_interface(group.ports, snapshot.ports); !interface.empty())
            flaws.push_back({origin_of(group.origins, "Ports"),
                             "Ports= of " + group_header(group.name) + " takes ports, but " + interface});
    }
    return flaws;
}

std::vector<std::string> lint(const Settings& settings, const Snapshot& snapshot) {
    std::vector<std::string> notes;
    for (const Flaw& flaw : flaws_of(settings, snapshot))
        notes.push_back(flaw.text);
    const std::vector<Group> groups = settings.all_groups();
    if (std::ranges::any_of(groups, has_requirements) && assess(snapshot, settings).verdict == Verdict::no_infiniband)
        notes.emplace_back(
            settings.infiniband == Expectation::off
                ? "no rule is judged, since InfiniBand=off passes the host as no-infiniband"
                : "no rule is judged, since this host passes as no-infiniband; InfiniBand=required would fail it");
    if (settings.unmatched_fails && !settings.has_rules)
        notes.emplace_back("no [Require] section is in force, so Unmatched=fail fails this host if it has InfiniBand");
    if (!settings.warnings.empty())
        notes.push_back(describe_warnings(settings));
    for (const Group& group : groups)
        if (const std::string flaw = fabric_rule_on_omni_path(group, ports_of(group, snapshot)); !flaw.empty())
            notes.push_back(group_header(group.name) + " " + flaw);
    return notes;
}

} // namespace ib_ready
