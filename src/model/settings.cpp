#include "model/settings.hpp"

namespace ib_ready {

std::string describe_skipped(const Settings& settings) {
    std::vector<std::string> sections;
    sections.reserve(settings.skipped.size());
    for (const SkippedSection& section : settings.skipped)
        sections.push_back(section.text());
    return sections.empty() ? "" : "skipped for " + settings.host.text() + ": " + enumerate(sections, 400);
}

std::string describe_warnings(const Settings& settings) { return enumerate(settings.warnings, 800); }

} // namespace ib_ready
