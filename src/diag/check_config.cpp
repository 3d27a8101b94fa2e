// --check-config: judges the settings without a host, and shows which groups the hosts of a list get.
#include "config/host_list.hpp"
#include "diag/diag.hpp"
#include "report/json.hpp"

namespace {

// The values of Host= and of Product=.
using Condition = std::pair<std::vector<std::string>, std::vector<std::string>>;

// What a host is judged by.
struct Outcome {
    std::vector<std::string> groups;
    bool is_off = false;
    // Where Unmatched=fail stands, if it fails the host.
    std::string unmatched_at{};

    bool operator<(const Outcome& other) const {
        return std::tie(unmatched_at, is_off, groups) < std::tie(other.unmatched_at, other.is_off, other.groups);
    }
};

class ConfigCheck {
public:
    ConfigCheck(std::vector<Section> sections, const Options& options) : sections_(std::move(sections)) {
        // A list of hosts is judged as one product, or as none.
        const bool knows_product = options.product || !options.host_list.empty();
        for (size_t index = 0; index < sections_.size(); ++index) {
            const Section& section = sections_[index];
            add_host_warnings(section, options.host_list);
            if (!knows_product || is_for_product(section, options.product.value_or("")))
                by_condition_[{section.hosts, knows_product ? Condition::second_type() : section.products}].push_back(
                    index);
            else if (!options.product)
                needs_product = true;
        }
        common_ = by_condition_[{}];
        by_condition_.erase(Condition());
    }

    // Without hosts it is not known which conditions hold together, so each is tried alone.
    void judge_conditions() {
        const Outcome plain = judge({});
        if (!plain.unmatched_at.empty() && std::ranges::none_of(sections_, &Section::is_group))
            add_finding(plain.unmatched_at + ": Unmatched=fail fails every host that has InfiniBand, since there is no "
                                             "[Require] section");
        for (const auto& [condition, indexes] : by_condition_)
            judge({&indexes});
    }

    void judge_hosts(const std::set<std::string>& names) {
        std::map<std::string, Met> met_by_host;
        for (const auto& [condition, indexes] : by_condition_)
            for (const std::string& name : hosts_meeting(condition.first, names))
                met_by_host[name].push_back(&indexes);
        // Hosts that meet the same conditions are judged once.
        std::map<Met, std::vector<std::string>> alike;
        for (const std::string& name : names)
            alike[met_by_host[name]].push_back(name);
        for (const auto& [met, some] : alike)
            append(hosts[judge(met)], some);
        for (const auto& [outcome, some] : hosts)
            if (!outcome.unmatched_at.empty())
                add_finding(fmt::format("{}: Unmatched=fail gives no-rules on {}, since no [Require] section matches",
                                        outcome.unmatched_at, fold_hosts(some)));
    }

    std::map<Outcome, std::vector<std::string>> hosts;
    // Each starts with its file and line.
    std::vector<std::string> findings;
    // Sections with Product= were left out for want of --product.
    bool needs_product = false;

private:
    // The sections of each condition that a host meets.
    using Met = std::vector<const std::vector<size_t>*>;

    void add_finding(const std::string& finding) {
        if (found_.insert(finding).second)
            findings.push_back(finding);
    }

    // A glob such as node[12] is also tried on the host that Slurm takes it for.
    void add_host_warnings(const Section& section, const std::set<std::string>& names) {
        std::set<std::string> suspects{"any"};
        for (const std::string& item : section.hosts)
            if (const std::string name = lower(join(split(item, "[]"), "")); name != item && names.contains(name))
                suspects.insert(name);
        for (const std::string& name : suspects)
            for (const std::string& warning : host_warnings({section}, {name, ""}))
                add_finding(warning);
    }

    Outcome judge(const Met& met) {
        std::vector<size_t> indexes = common_;
        for (const std::vector<size_t>* some : met)
            append(indexes, *some);
        std::ranges::sort(indexes);
        std::vector<Section> sections;
        for (const size_t index : indexes) {
            // The section keeps a condition, since one without any is itself a finding.
            Section& section = sections.emplace_back(sections_[index]);
            if (!section.hosts.empty() || !section.products.empty())
                std::tie(section.hosts, section.products) = Condition({"*"}, {});
        }
        Settings settings = make_settings(sections, {"any", ""}, When::always);
        for (const Flaw& flaw : flaws_of(settings, {}))
            add_finding(flaw.origin + ": " + flaw.text);

        Outcome outcome{.groups = {}, .is_off = settings.infiniband == Expectation::off};
        if (outcome.is_off)
            return outcome;
        if (settings.has_rules)
            for (const Group& group : settings.groups)
                outcome.groups.push_back(group.name);
        else if (settings.unmatched_fails)
            outcome.unmatched_at = settings.origins["Unmatched"];
        return outcome;
    }

    std::vector<Section> sections_;
    // Indexes of the sections that apply to all hosts, and of the others.
    std::vector<size_t> common_;
    std::map<Condition, std::vector<size_t>> by_condition_;
    std::set<std::string> found_;
};

std::string describe(const Outcome& outcome) {
    std::vector<std::string> headers;
    headers.reserve(outcome.groups.size());
    for (const std::string& name : outcome.groups)
        headers.push_back(Section{SectionKind::require, name}.header());
    if (!headers.empty())
        return join(headers, " ");
    if (outcome.is_off)
        return "InfiniBand=off";
    return outcome.unmatched_at.empty() ? "no group, so one ready port is enough" : "no-rules, if they have InfiniBand";
}

std::string counted(size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string check_text(const ConfigCheck& check, const std::vector<SettingsFile>& files) {
    std::string text;
    for (const auto& [outcome, names] : check.hosts)
        text += fmt::format("{} ({}): {}\n", fold_hosts(names), counted(names.size(), "host"), describe(outcome));
    if (check.needs_product)
        text += "Sections with Product= were left out; give --product, and the hosts of that product.\n";
    for (const std::string& finding : check.findings)
        text += printable(finding) + "\n";
    return text + fmt::format("{} in {}\n", counted(check.findings.size(), "finding"), counted(files.size(), "file"));
}

std::string check_json(const ConfigCheck& check) {
    Json sets = Json::array();
    for (const auto& [outcome, names] : check.hosts)
        sets.push_back({{"hosts", fold_hosts(names)},
                        {"count", names.size()},
                        {"groups", outcome.groups},
                        {"off", outcome.is_off},
                        {"no_rules", !outcome.unmatched_at.empty()}});
    return document({{"schema", schema}, {"sets", sets}, {"findings", check.findings}});
}

} // namespace

int run_check_config(Session& session) {
    const Options& options = session.options;
    const std::vector<SettingsFile> files = read_settings_files(options);
    ConfigCheck check(load_sections(files, options), options);
    if (options.host_list.empty())
        check.judge_conditions();
    else
        check.judge_hosts(options.host_list);
    const int status = session.print(options.format == Format::json ? check_json(check) : check_text(check, files));
    return check.findings.empty() ? status : exit_status::not_ready;
}
