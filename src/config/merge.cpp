#include "config/merge.hpp"

#include "config/conditions.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

static std::vector<Assignment> without_overridden(std::vector<Assignment> assignments) {
    // The last assignment to a key wins, so the assignments are visited in reverse. The values of a list accumulate
    // until an empty value resets the list.
    std::ranges::reverse(assignments);
    std::vector<Assignment> kept;
    std::map<const Setting*, bool> is_final;
    for (const Assignment& assignment : assignments) {
        if (is_final[assignment.setting])
            continue;
        is_final[assignment.setting] = assignment.value.empty() || assignment.setting->shape != Setting::Shape::list;
        if (!assignment.value.empty())
            kept.push_back(assignment);
    }
    return {kept.rbegin(), kept.rend()};
}

static bool sets_key(const Section& section, std::string_view key) {
    return std::ranges::any_of(section.assignments,
                               [&](const Assignment& assignment) { return assignment.setting->key == key; });
}

// Each verdict tests every port against all groups, selectors and rules, and must finish within the deadline.
static void check_limits(const Settings& settings) {
    const auto check = [](size_t count, size_t limit, std::string_view what) {
        if (count > limit)
            throw UsageError(format_text("ib-ready: {} {} are in force, and the limit is {}", count, what, limit));
    };
    size_t selectors = settings.ignore.size();
    for (const Group& group : settings.groups)
        selectors += group.ports.size();
    const std::vector<const Rule*> rules = rules_for(settings);
    const auto is_costly = [](const Rule* rule) {
        return !rule->interface().empty() || !rule->questions().peers.empty();
    };
    check(settings.groups.size(), 16384, "[Require] groups");
    check(selectors, 16384, "selectors of Ports= and Ignore=");
    check(rules.size(), 16384, "rules, counting each item of a list,");
    check(static_cast<size_t>(std::ranges::count_if(rules, is_costly)), 1024, "items of Interface= and Reach=");
}

std::vector<Section> merge_sections(const std::vector<Section>& sections, const HostIdentity& host) {
    std::vector<Section> merged{{SectionKind::gate}, {SectionKind::monitor}, {SectionKind::require}};
    std::map<std::string, size_t> groups;
    for (const Section& section : sections) {
        if (!unmet_condition(section, host).empty())
            continue;
        auto index = static_cast<size_t>(section.kind);
        if (!section.name.empty()) {
            index = groups.emplace(section.name, merged.size()).first->second;
            if (index == merged.size())
                merged.push_back({section.kind, section.name});
        }
        append(merged[index].assignments, section.assignments);
    }
    for (Section& section : merged)
        section.assignments = without_overridden(section.assignments);
    return merged;
}

static void record_conditions(const std::vector<Section>& sections, Settings& settings) {
    for (const Section& section : sections) {
        if (std::string condition = unmet_condition(section, settings.host); !condition.empty())
            settings.skipped.push_back({section.header(), section.origin, std::move(condition)});
        else if (section.is_group() && section.hosts.empty() && section.products.empty() && !section.origin.empty())
            settings.unconditional_section = section.origin;
    }
}

// Sorts the groups into `settings.groups`, which apply to this run, and `settings.inactive_groups`.
static void choose_groups(std::vector<Group> groups, When phase, const std::string& unit, Settings& settings) {
    const auto names_unit = [&](const Group& group) { return group.when != When::check && group.units.contains(unit); };
    const bool some_group_names_unit = std::ranges::any_of(groups, names_unit);
    for (Group& group : groups) {
        const bool fits_phase = unit.empty() && (phase == When::always || group.when == phase);
        const bool in_force = some_group_names_unit ? names_unit(group) : group.when == When::always || fits_phase;
        (in_force ? settings.groups : settings.inactive_groups).push_back(std::move(group));
    }
}

// Ports=, or a number in MinPorts=, implies that the host has InfiniBand. This includes an inactive group with
// When=always, because such a group is inactive only when --unit has chosen other groups.
static bool implies_infiniband(const Settings& settings) {
    const auto names_ports = [](const Group& group) {
        return !group.ports.empty() || (group.has_explicit_min_ports && group.min_ports);
    };
    return std::ranges::any_of(settings.groups, names_ports) ||
           std::ranges::any_of(settings.inactive_groups,
                               [&](const Group& group) { return group.when == When::always && names_ports(group); });
}

Settings make_settings(const std::vector<Section>& sections, const HostIdentity& host, When phase,
                       const std::string& unit) {
    const std::vector<Section> merged = merge_sections(sections, host);
    Settings settings;
    settings.host = host;
    settings.warnings = host_warnings(sections, host);
    record_conditions(sections, settings);
    Group defaults;
    for (const Setting& setting : settings_table())
        apply_value(setting, setting.default_value, settings, defaults);

    std::vector<Group> groups;
    for (const Section& section : merged) {
        Group group = defaults;
        group.name = section.name;
        group.has_explicit_min_ports = sets_key(section, "MinPorts");
        if (sets_key(section, "Ports"))
            group.min_ports.reset();
        Origins& origins = section.kind == SectionKind::require ? group.origins : settings.origins;
        for (const Assignment& assignment : section.assignments) {
            apply_value(*assignment.setting, assignment.value, settings, group);
            origins[assignment.setting->key] = assignment.origin;
        }
        if (section.is_group())
            groups.push_back(std::move(group));
    }
    settings.has_rules = !groups.empty();
    choose_groups(std::move(groups), phase, unit, settings);
    if (implies_infiniband(settings) && !sets_key(merged.front(), "InfiniBand"))
        settings.infiniband = Expectation::required;
    if (settings.groups.empty())
        settings.groups.push_back(defaults);
    check_limits(settings);
    return settings;
}

void add_check_defaults(Settings& settings) {
    settings.requires_what_has_worked = true;
    for (const Setting& setting : settings_table()) {
        if (setting.make_default_rule == nullptr)
            continue;
        const std::shared_ptr<Rule> rule = setting.make_default_rule();
        rule->setting = &setting;
        rule->is_default = true;
        for (Group& group : settings.groups)
            if (!group.origins.contains(setting.key))
                group.rules.push_back(rule);
    }
}

std::vector<Section> overriding_sections(const std::vector<Assignment>& assignments) {
    std::vector<Section> sections;
    std::set<const Setting*> replaced;
    for (const Assignment& assignment : assignments) {
        Section& section = sections.emplace_back(Section{assignment.setting->section});
        if (replaced.insert(assignment.setting).second)
            section.assignments.push_back({assignment.setting, "", assignment.origin});
        section.assignments.push_back(assignment);
    }
    return sections;
}

} // namespace ib_ready
