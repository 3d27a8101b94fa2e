#include "diag/fleet.hpp"

#include "config/conditions.hpp"
#include "config/host_list.hpp"
#include "config/merge.hpp"
#include "diag/lint.hpp"

namespace ib_ready {

namespace {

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

// "r01n007" becomes "r1n7".
std::string unpadded(const std::string& text) {
    std::string result;
    for (size_t at = 0; at < text.size(); ++at)
        if (text[at] != '0' || std::isdigit(text[at + 1]) == 0 || (!result.empty() && std::isdigit(result.back()) != 0))
            result += text[at];
    return result;
}

// Expands an item of Host= as Slurm would. Returns no names for most globs, or if there would be too many.
std::vector<std::string> names_in(const std::string& item) try {
    return host_list_size(item) <= most_hosts ? expand_host_list(lower(item)) : std::vector<std::string>();
} catch (const BadValue&) {
    return {};
}

class FleetCheck {
public:
    FleetCheck(const std::vector<Section>& sections, const std::set<std::string>& names, const std::string& product)
        : sections_(sections), names_(names) {
        for (const std::string& name : names)
            by_unpadded_[unpadded(name)].push_back(name);
        for (size_t index = 0; index < sections_.size(); ++index) {
            const Section& section = sections_[index];
            const bool is_for_all = section.hosts.empty() && section.products.empty();
            (is_for_all ? common_ : by_condition_[{section.hosts, section.products}]).push_back(index);
            if (!is_for_all)
                conditions_by_header_[section.header()].insert({section.hosts, section.products});
            add_host_warnings(section, "any");
            find_repeated_key(section);
            find_bare_ranges(section);
        }
        if (names.empty())
            judge({});
        judge_hosts(product);

        const Settings plain = settings_for({});
        const bool has_groups = std::ranges::any_of(sections_, &Section::is_group);
        const auto turns_it_on = [&](const auto& item) { return !outcome_of(settings_for({&item.second})).is_off; };
        if (plain.infiniband == Expectation::off && has_groups && std::ranges::none_of(by_condition_, turns_it_on))
            add_finding(plain.origins.at("InfiniBand"), "InfiniBand=off is for all hosts, so no rule is judged");
        if (const std::string origin = outcome_of(plain).unmatched_at; !origin.empty() && !has_groups)
            add_finding(origin,
                        "Unmatched=fail fails every host that has InfiniBand, since there is no [Require] section");
    }

    FleetReport report;

private:
    // The values of Host= and of Product=.
    using Condition = std::array<std::vector<std::string>, 2>;
    // Has one list of section indexes for each condition that a host meets.
    using Met = std::vector<const std::vector<size_t>*>;

    void judge_hosts(const std::string& product) {
        std::map<std::string, Met> met_by_host;
        for (const auto& [condition, indexes] : by_condition_)
            for (const std::string& name : hosts_for(indexes, product))
                met_by_host[name].push_back(&indexes);
        // Hosts that meet the same conditions are judged once.
        std::map<Met, std::vector<std::string>> alike;
        for (const std::string& name : names_)
            alike[met_by_host[name]].push_back(name);
        for (const auto& [met, some] : alike)
            append(report.hosts[judge(met)], some);
        for (const auto& [outcome, some] : report.hosts)
            if (!outcome.unmatched_at.empty())
                add_finding(outcome.unmatched_at, "Unmatched=fail gives no-rules on " + fold_hosts(some) +
                                                      ", since no [Require] section matches");
    }

    // The hosts that meet the condition of these sections. If none does, the sections are judged alone.
    std::set<std::string> hosts_for(const std::vector<size_t>& indexes, const std::string& product) {
        const Section& first = sections_[indexes.front()];
        const bool has_product = is_for_product(first, product);
        std::set<std::string> meeting;
        if (has_product && !names_.empty()) {
            meeting = first.hosts.empty() ? names_ : hosts_meeting(first.hosts, names_);
            find_missed_hosts(first, meeting);
        }
        if (!meeting.empty())
            return meeting;
        const bool is_layer = std::ranges::any_of(
            indexes, [&](size_t index) { return conditions_by_header_.at(sections_[index].header()).size() > 1; });
        for (const Flaw& flaw : flaws_of(settings_for({&indexes}), {}))
            if (!is_layer || !flaw.another_key_may_mend)
                add_finding(flaw.origin, flaw.text);
        const std::string unmet =
            has_product ? "Host=" + join(first.hosts, " ") : "Product=" + join(first.products, " or ");
        if (!names_.empty())
            for (const size_t index : indexes)
                report.unused.push_back(
                    SkippedSection{sections_[index].header(), sections_[index].origin, unmet}.text());
        return {};
    }

    void add_finding(const std::string& finding) {
        if (found_.insert(finding).second)
            report.findings.push_back(finding);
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
                add_finding(origin, format_text("{}= is set twice in {}; is a header missing?", setting->key,
                                                section.header()));
    }

    // Finds items such as gpu001-064, which look like a range without brackets. Some hosts do have such names, so the
    // list in --host decides. Without that list, the item is reported only if both numbers have the same width of at
    // least two digits.
    void find_bare_ranges(const Section& section) {
        for (const std::string& item : section.hosts) {
            const std::string range = with_range_brackets(item);
            if (range.empty() || names_.contains(lower(item)))
                continue;
            const std::vector<std::string> ends = split(range.substr(range.find('[')), "[-]");
            const auto is_listed = [&](const std::string& name) { return names_.contains(name); };
            if (names_.empty() ? ends[0].size() == ends[1].size() && ends[0].size() >= 2
                               : std::ranges::any_of(names_in(range), is_listed))
                add_finding(section.origin,
                            format_text("in Host= of {}, {} is the name of one host; for a range, write {}{}",
                                        section.header(), item, range,
                                        names_.empty() ? "; if a host has that name, list the hosts in --host" : ""));
        }
    }

    // Finds hosts that an item of Host= narrowly misses. Either the leading zeros differ, or the brackets are read as a
    // glob, as when node[12] misses node12.
    void find_missed_hosts(const Section& section, const std::set<std::string>& meeting) {
        std::set<std::string> missed;
        for (const std::string& item : section.hosts) {
            for (const std::string& name : names_in(item)) {
                if (names_.contains(name) && !meeting.contains(name))
                    add_host_warnings(section, name);
                if (const auto twins = by_unpadded_.find(unpadded(name));
                    !names_.contains(name) && twins != by_unpadded_.end())
                    std::ranges::copy_if(twins->second, std::inserter(missed, missed.end()),
                                         [&](const std::string& twin) { return !meeting.contains(twin); });
            }
        }
        if (!missed.empty())
            add_finding(section.origin, "Host= of " + section.header() + " misses " +
                                            fold_hosts({missed.begin(), missed.end()}) + " only by leading zeros");
    }

    Outcome judge(const Met& met) {
        const Settings settings = settings_for(met);
        for (const Flaw& flaw : flaws_of(settings, {}))
            add_finding(flaw.origin, flaw.text);
        return outcome_of(settings);
    }

    [[nodiscard]] Settings settings_for(const Met& met) const {
        std::vector<size_t> indexes = common_;
        for (const std::vector<size_t>* some : met)
            append(indexes, *some);
        std::ranges::sort(indexes);
        std::vector<Section> sections;
        for (const size_t index : indexes) {
            // The condition becomes Host=* instead of being removed, because a section without a condition can cause a
            // finding.
            Section& section = sections.emplace_back(sections_[index]);
            if (!section.hosts.empty() || !section.products.empty())
                section.hosts = {"*"};
            section.products.clear();
        }
        return make_settings(sections, {"any", ""}, When::always);
    }

    const std::vector<Section>& sections_;
    const std::set<std::string>& names_;
    // Indexes of the sections that are for all hosts, and of the others.
    std::vector<size_t> common_;
    std::map<Condition, std::vector<size_t>> by_condition_;
    // The conditions under which each header appears. If a host meets several of them, those sections are merged.
    std::map<std::string, std::set<Condition>> conditions_by_header_;
    std::map<std::string, std::vector<std::string>> by_unpadded_;
    std::set<std::string> found_;
};

} // namespace

FleetReport judge_fleet(const std::vector<Section>& sections, const std::set<std::string>& names,
                        const std::string& product) {
    return FleetCheck(sections, names, product).report;
}

} // namespace ib_ready
