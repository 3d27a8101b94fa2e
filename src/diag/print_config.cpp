#include "diag/print_config.hpp"

#include "config/ini.hpp"
#include "config/merge.hpp"
#include "diag/lint.hpp"
#include "diag/listing.hpp"
#include "report/json.hpp"

namespace ib_ready {

constexpr std::string_view default_origin = "default";

// The defaults of InfiniBand= and MinPorts= depend on other settings.
static std::string default_in_force(const Setting& setting, const Section& section, const Settings& settings) {
    if (setting.key == "InfiniBand" && settings.infiniband == Expectation::required)
        return "required";
    const auto wants_all = [&](const Group& group) { return group.name == section.name && !group.min_ports; };
    if (setting.key == "MinPorts" && std::ranges::any_of(settings.groups, wants_all))
        return "all";
    return std::string(setting.default_value);
}

static std::string note_on_checks(const Assignment& assignment) {
    const Setting& setting = *assignment.setting;
    const bool differs = !setting.check_default.empty() && assignment.value == setting.default_value;
    return differs ? format_text("; in checks: {}", setting.check_default) : "";
}

static Json section_json(const Section& section) {
    const auto assignment_json = [](const Assignment& assignment) -> Json {
        return {
            {"key", unless_empty(assignment.setting->key)}, {"value", assignment.value}, {"origin", assignment.origin}};
    };
    return {{"section", unless_empty(section_title(section.kind))},
            {"name", section.name},
            {"settings", array_of(section.assignments, assignment_json)}};
}

std::vector<Section> with_defaults(const std::vector<Section>& merged, const HostIdentity& host) {
    const Settings settings = make_settings(merged, host, When::always);
    std::vector<Section> sections;
    for (const Section& section : merged) {
        if (section.kind == SectionKind::require && section.name.empty() && !settings.groups.front().name.empty())
            continue;
        Section& full = sections.emplace_back(Section{section.kind, section.name});
        for (const Setting& setting : settings_table()) {
            const size_t before = full.assignments.size();
            std::ranges::copy_if(section.assignments, std::back_inserter(full.assignments),
                                 [&](const Assignment& assignment) { return assignment.setting == &setting; });
            if (setting.section == section.kind && full.assignments.size() == before)
                full.assignments.push_back(
                    {&setting, default_in_force(setting, section, settings), std::string(default_origin)});
        }
    }
    return sections;
}

std::string config_preamble(const Settings& settings, const std::vector<std::string>& notes) {
    std::string preamble = "# In force for " + settings.host.text() + ".\n";
    for (const SkippedSection& section : settings.skipped)
        preamble += "# Skipped: " + printable(section.text()) + "\n";
    for (const std::string& note : notes)
        preamble += "# Note: " + printable(note) + "\n";
    return preamble + "\n";
}

std::string config_text(const std::vector<Section>& sections) {
    std::vector<std::string> blocks;
    for (const Section& section : sections) {
        std::string set;
        // Defaults are printed as comments, since setting one key can change the default of another.
        std::string defaults;
        for (const Assignment& assignment : section.assignments) {
            const std::string line = format_text("{}={}", assignment.setting->key, quote_value(assignment.value));
            if (assignment.origin == default_origin)
                defaults += format_text("# {:<42} (default{})\n", line, note_on_checks(assignment));
            else
                set += format_text("# {}\n{}\n", assignment.origin, line);
        }
        blocks.push_back(format_text("{}\n{}{}", section.header(), set, defaults));
    }
    return join(blocks, "\n");
}

// lint() needs the host's ports. The look is short, so that stuck firmware cannot keep the settings from being printed.
static Snapshot quick_snapshot(Session& session, const Settings& settings) try {
    if (!settings.has_rules || settings.infiniband == Expectation::off)
        return {};
    const Time deadline = std::min(deadline_of(session.options, settings, forever), time_since_start() + 1s);
    return look_once(session, without_rules(settings), {}, {.deadline = deadline}).snapshot;
} catch (const NoResources& error) {
    return {.inventory_fault = {Reason::no_resources, error.what()}};
}

static Json skipped_json(const SkippedSection& section) {
    return {{"header", section.header}, {"origin", section.origin}, {"condition", section.condition}};
}

int run_print_config(Session& session) {
    const HostIdentity& host = session.host;
    const std::vector<Section> given = load_sections(read_settings_files(session.options), session.options);
    const Settings settings = make_settings(given, host, When::always);
    session.logger.log_trouble("hosts", describe_warnings(settings));
    const std::vector<Section> sections = with_defaults(merge_sections(given, host), host);
    const std::vector<std::string> notes = lint(settings, quick_snapshot(session, settings));
    if (session.options.format == Format::json)
        return session.print(document({{"schema", schema},
                                       {"host", host.short_name},
                                       {"product", unless_empty(host.product)},
                                       {"skipped", array_of(settings.skipped, skipped_json)},
                                       {"notes", notes},
                                       {"sections", array_of(sections, section_json)}}));
    return session.print(config_preamble(settings, notes) + config_text(sections));
}

} // namespace ib_ready
