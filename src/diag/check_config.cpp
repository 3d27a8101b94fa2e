#include "diag/check_config.hpp"

#include "config/host_list.hpp"
#include "diag/fleet.hpp"
#include "report/json.hpp"

namespace ib_ready {

namespace {

std::string describe(const Outcome& outcome) {
    std::vector<std::string> headers;
    headers.reserve(outcome.groups.size());
    for (const std::string& name : outcome.groups)
        headers.push_back(group_header(name));
    if (!headers.empty())
        return join(headers, " ");
    if (outcome.is_off)
        return "InfiniBand=off";
    return outcome.unmatched_at.empty() ? "no group, so the defaults apply" : "no-rules, if they have InfiniBand";
}

std::string counted(size_t count, const char* noun) {
    return format_text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string check_text(const FleetReport& report, bool lacks_product, size_t files) {
    std::string text;
    for (const auto& [outcome, names] : report.hosts)
        text += format_text("{} ({}): {}\n", fold_hosts(names), counted(names.size(), "host"), describe(outcome));
    if (!report.unused.empty())
        text += "For none of these hosts: " + printable(enumerate(report.unused, 400)) + "\n";
    if (lacks_product)
        text += "Sections with Product= apply only under --product; give it, and the hosts of that product.\n";
    for (const std::string& finding : report.findings)
        text += printable(finding) + "\n";
    return text + format_text("{} in {}\n", counted(report.findings.size(), "finding"), counted(files, "file"));
}

std::string check_json(const FleetReport& report) {
    Json sets = Json::array();
    for (const auto& [outcome, names] : report.hosts)
        sets.push_back({{"hosts", fold_hosts(names)},
                        {"count", names.size()},
                        {"groups", outcome.groups},
                        {"off", outcome.is_off},
                        {"no_rules", !outcome.unmatched_at.empty()}});
    return document({{"schema", schema}, {"sets", sets}, {"unused", report.unused}, {"findings", report.findings}});
}

} // namespace

int run_check_config(Session& session) {
    const Options& options = session.options;
    const std::vector<SettingsFile> files = read_settings_files(options);
    const std::vector<Section> sections = load_sections(files, options);
    FleetReport report = judge_fleet(sections, options.host_list, options.product.value_or(""));
    append(report.findings, empty_file_findings(files));
    const bool lacks_product =
        !options.host_list.empty() && !options.product &&
        std::ranges::any_of(sections, [](const Section& section) { return !section.products.empty(); });
    const int status = session.print(options.format == Format::json ? check_json(report)
                                                                    : check_text(report, lacks_product, files.size()));
    return report.findings.empty() ? status : exit_status::not_ready;
}

} // namespace ib_ready
