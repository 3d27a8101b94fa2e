#include "core/settings/merge.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace ibready {
namespace {

bool admits(const std::vector<std::string>& globs, const std::string& name) {
    return globs.empty() || std::any_of(globs.begin(), globs.end(),
                                        [&](const std::string& glob) { return glob_matches(glob, lower(name)); });
}

std::vector<Assignment> surviving(std::vector<Assignment> assignments) {
    // Backwards, so that the last word on each key is met first.
    std::reverse(assignments.begin(), assignments.end());
    std::vector<Assignment> kept;
    std::map<const Setting*, bool> closed;
    for (const Assignment& assignment : assignments) {
        if (closed[assignment.setting])
            continue;
        closed[assignment.setting] = assignment.value.empty() || assignment.setting->shape != Setting::Shape::list;
        if (!assignment.value.empty())
            kept.push_back(assignment);
    }
    return {kept.rbegin(), kept.rend()};
}

bool sets_key(const Section& section, std::string_view key) {
    return std::any_of(section.assignments.begin(), section.assignments.end(),
                       [&](const Assignment& assignment) { return assignment.setting->key == key; });
}

} // namespace

std::vector<Section> merge_sections(const std::vector<Section>& sections, const HostIdentity& host) {
    std::vector<Section> merged{{SectionKind::gate}, {SectionKind::monitor}, {SectionKind::require}};
    std::map<std::string, size_t> groups;
    for (const Section& section : sections) {
        if (!admits(section.host_globs, host.short_name) || !admits(section.product_globs, host.product))
            continue;
        auto index = static_cast<size_t>(section.kind);
        if (!section.name.empty()) {
            index = groups.emplace(section.name, merged.size()).first->second;
            if (index == merged.size())
                merged.push_back({section.kind, section.name});
        }
        std::vector<Assignment>& into = merged[index].assignments;
        into.insert(into.end(), section.assignments.begin(), section.assignments.end());
    }
    for (Section& section : merged)
        section.assignments = surviving(section.assignments);
    return merged;
}

Settings make_settings(const std::vector<Section>& merged, const HostIdentity& host, When phase) {
    Settings settings;
    settings.host = host;
    Group defaults;
    for (const Setting& setting : settings_table())
        apply_value(setting, setting.default_value, settings, defaults);

    bool names_hardware = false;
    for (const Section& section : merged) {
        Group group = defaults;
        group.name = section.name;
        if (sets_key(section, "Ports"))
            group.min_ports.reset();
        for (const Assignment& assignment : section.assignments)
            apply_value(*assignment.setting, assignment.value, settings, group);

        const bool is_group =
            section.kind == SectionKind::require && !(group.name.empty() && section.assignments.empty());
        if (!is_group || (phase != When::always && group.when != When::always && group.when != phase))
            continue;
        names_hardware |= !group.ports.empty() || (sets_key(section, "MinPorts") && group.min_ports);
        settings.groups.push_back(std::move(group));
    }
    if (settings.groups.empty())
        settings.groups.push_back(defaults);
    if (names_hardware && !sets_key(merged.front(), "InfiniBand"))
        settings.infiniband = Expectation::required;
    return settings;
}

} // namespace ibready
