#include "core/settings/section.hpp"

#include "core/settings/error.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <set>

namespace ibready {

Assignment make_assignment(const Setting& setting, std::string_view value, std::string origin,
                           const std::string& label) {
    value = trim(value);
    try {
        if (std::any_of(value.begin(), value.end(),
                        [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7F; }))
            throw BadValue("text without control characters");
        Settings scratch;
        Group group;
        apply_value(setting, value, scratch, group);
    } catch (const BadValue& expected) {
        throw UsageError(label + "=" + excerpt(value) + ": expected " + expected.what());
    }
    return {&setting, std::string(value), std::move(origin)};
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

} // namespace ibready
