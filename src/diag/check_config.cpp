// --check-config: judges the settings without a host, and shows which groups the hosts of a list get.
#include "config/host_list.hpp"
#include "diag/diag.hpp"
#include "report/json.hpp"

namespace {

// What a host is judged by.
struct Outcome {
    std::vector<std::string> groups{};
    bool is_off = false;
    // Where Unmatched=fail stands, if it fails the host.
    std::string unmatched_at{};

    bool operator<(const Outcome& other) const {
        return std::tie(unmatched_at, is_off, groups) < std::tie(other.unmatched_at, other.is_off, other.groups);
    }
};

Outcome outcome_of(const Settings& settings) {
    if (settings.infiniband == Expectation::off)
        return {.is_off = true};
    if (!settings.has_rules)
        return {.unmatched_at = settings.unmatched_fails ? settings.origins.at("Unmatched") : ""};
    Outcome outcome;
    for (const Group& group : settings.groups)
        outcome.groups.push_back(group.name);
    return outcome;
}

// "cn[001-064]" becomes "cn[1-64]".
std::string unpadded(const std::string& text) {
    std::string result;
    for (size_t at = 0; at < text.size(); ++at)
        if (text[at] != '0' || std::isdigit(text[at + 1]) == 0 || (!result.empty() && std::isdigit(result.back()) != 0))
            result += text[at];
    return result;
}

class ConfigCheck {
public:
    explicit ConfigCheck(std::vector<Section> sections) : sections_(std::move(sections)) {
        for (size_t index = 0; index < sections_.size(); ++index) {
            const Section& section = sections_[index];
            const bool is_for_all = section.hosts.empty() && section.products.empty();
            (is_for_all ? common_ : by_condition_[{section.hosts, section.products}]).push_back(index);
        }
    }

    // It is not known here which conditions hold together, so each is tried alone.
    void judge_sections() {
        for (const Section& section : sections_) {
            add_host_warnings(section, "any");
            find_repeated_key(section);
        }
        const Settings plain = judge({});
        const bool has_groups = std::ranges::any_of(sections_, &Section::is_group);
        if (plain.infiniband == Expectation::off && has_groups)
            add_finding(plain.origins.at("InfiniBand"), "InfiniBand=off is for all hosts, so no rule is judged");
        if (const std::string origin = outcome_of(plain).unmatched_at; !origin.empty() && !has_groups)
            add_finding(origin,
                        "Unmatched=fail fails every host that has InfiniBand, since there is no [Require] section");
        for (const auto& [condition, indexes] : by_condition_)
            judge({&indexes});
    }

    void judge_hosts(const std::set<std::string>& names, const std::string& product) {
        for (const std::string& name : names)
            by_unpadded_[*unpadded_names_.insert(unpadded(name)).first].push_back(name);
        std::map<std::string, Met> met_by_host;
        for (const auto& [condition, indexes] : by_condition_) {
            const Section& first = sections_[indexes.front()];
            std::set<std::string> meeting;
            if (is_for_product(first, product)) {
                meeting = first.hosts.empty() ? names : hosts_meeting(first.hosts, names);
                find_missed_hosts(first, names, meeting);
            }
            for (const std::string& name : meeting)
                met_by_host[name].push_back(&indexes);
            if (meeting.empty())
                unused.push_back(
                    SkippedSection{first.header(), first.origin, unmet_condition(first, {*names.begin(), product})}
                        .text());
        }
        // Hosts that meet the same conditions are judged once.
        std::map<Met, std::vector<std::string>> alike;
        for (const std::string& name : names)
            alike[met_by_host[name]].push_back(name);
        for (const auto& [met, some] : alike)
            append(hosts[outcome_of(judge(met))], some);
        for (const auto& [outcome, some] : hosts)
            if (!outcome.unmatched_at.empty())
                add_finding(outcome.unmatched_at, "Unmatched=fail gives no-rules on " + fold_hosts(some) +
                                                      ", since no [Require] section matches");
    }

    [[nodiscard]] bool has_products() const {
        return std::ranges::any_of(sections_, [](const Section& section) { return !section.products.empty(); });
    }

    std::map<Outcome, std::vector<std::string>> hosts;
    // The first section of each condition that no host of the list meets.
    std::vector<std::string> unused;
    // Each starts with its file and line.
    std::vector<std::string> findings;

private:
    // The sections of each condition that a host meets.
    using Met = std::vector<const std::vector<size_t>*>;

    void add_finding(const std::string& finding) {
        if (found_.insert(finding).second)
            findings.push_back(finding);
    }
    void add_finding(const std::string& origin, const std::string& text) { add_finding(origin + ": " + text); }

    void add_host_warnings(const Section& section, const std::string& host) {
        for (const std::string& warning : host_warnings({section}, {host, ""}))
            add_finding(warning);
    }

    void find_repeated_key(const Section& section) {
        std::set<std::string_view> keys;
        for (const auto& [setting, value, origin] : section.assignments)
            if (setting->shape != Setting::Shape::list && !value.empty() && !keys.insert(setting->key).second)
                add_finding(origin, fmt::format("{}= is set twice in {}; is a header missing?", setting->key,
                                                section.header()));
    }

    // Hosts that an item of Host= misses only by its brackets, as node[12] does node12, or by leading zeros.
    void find_missed_hosts(const Section& section, const std::set<std::string>& names,
                           const std::set<std::string>& meeting) {
        std::vector<std::string> items;
        for (const std::string& item : section.hosts) {
            if (const std::string name = lower(join(split(item, "[]"), ""));
                item.ends_with(']') && names.contains(name))
                add_host_warnings(section, name);
            if (item.find_first_of("*?") == std::string::npos)
                items.push_back(unpadded(item));
        }
        std::vector<std::string> missed;
        for (const std::string& key : hosts_meeting(items, unpadded_names_))
            std::ranges::copy_if(by_unpadded_.at(key), std::back_inserter(missed),
                                 [&](const std::string& name) { return !meeting.contains(name); });
        if (!missed.empty())
            add_finding(section.origin,
                        "Host= of " + section.header() + " misses " + fold_hosts(missed) + " only by leading zeros");
    }

    Settings judge(const Met& met) {
        std::vector<size_t> indexes = common_;
        for (const std::vector<size_t>* some : met)
            append(indexes, *some);
        std::ranges::sort(indexes);
        std::vector<Section> sections;
        for (const size_t index : indexes) {
            // The section keeps a condition, since one without any is itself a finding.
            Section& section = sections.emplace_back(sections_[index]);
            if (!section.hosts.empty() || !section.products.empty())
                section.hosts = {"*"};
            section.products.clear();
        }
        Settings settings = make_settings(sections, {"any", ""}, When::always);
        for (const Flaw& flaw : flaws_of(settings, {}))
            add_finding(flaw.origin, flaw.text);
        return settings;
    }

    std::vector<Section> sections_;
    // Indexes of the sections that are for all hosts, and of the others by their Host= and Product=.
    std::vector<size_t> common_;
    std::map<std::array<std::vector<std::string>, 2>, std::vector<size_t>> by_condition_;
    // The hosts of the list, without leading zeros.
    std::set<std::string> unpadded_names_;
    std::map<std::string, std::vector<std::string>> by_unpadded_;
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

std::string check_text(const ConfigCheck& check, const Options& options, size_t files) {
    std::string text;
    for (const auto& [outcome, names] : check.hosts)
        text += fmt::format("{} ({}): {}\n", fold_hosts(names), counted(names.size(), "host"), describe(outcome));
    if (!check.unused.empty())
        text += "For none of these hosts: " + printable(enumerate(check.unused, 400)) + "\n";
    if (!options.host_list.empty() && !options.product && check.has_products())
        text += "Sections with Product= apply only under --product; give it, and the hosts of that product.\n";
    for (const std::string& finding : check.findings)
        text += printable(finding) + "\n";
    return text + fmt::format("{} in {}\n", counted(check.findings.size(), "finding"), counted(files, "file"));
}

std::string check_json(const ConfigCheck& check) {
    Json sets = Json::array();
    for (const auto& [outcome, names] : check.hosts)
        sets.push_back({{"hosts", fold_hosts(names)},
                        {"count", names.size()},
                        {"groups", outcome.groups},
                        {"off", outcome.is_off},
                        {"no_rules", !outcome.unmatched_at.empty()}});
    return document({{"schema", schema}, {"sets", sets}, {"unused", check.unused}, {"findings", check.findings}});
}

} // namespace

int run_check_config(Session& session) {
    const Options& options = session.options;
    const std::vector<SettingsFile> files = read_settings_files(options);
    ConfigCheck check(load_sections(files, options));
    check.judge_sections();
    if (!options.host_list.empty())
        check.judge_hosts(options.host_list, options.product.value_or(""));
    const int status =
        session.print(options.format == Format::json ? check_json(check) : check_text(check, options, files.size()));
    return check.findings.empty() ? status : exit_status::not_ready;
}
