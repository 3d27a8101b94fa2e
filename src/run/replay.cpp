// Each line of the file "judgements" has RULE, PORT, REASON, MESSAGE and ADVICE, separated by tabs. A pass has only
// RULE and PORT.
#include "run/replay.hpp"

#include "report/json.hpp"
#include "rules/rule.hpp"

#include <filesystem>

namespace ib_ready {

namespace {

std::string part_of(const Tree& tree, const char* name) { return tree.bytes(name, size_t{1} << 26U).text; }

// The result is not a JSON object if the file is damaged.
Json recorded_verdict(const Tree& tree) { return Json::parse(part_of(tree, dump::status), nullptr, false); }

class RecordedRule : public Rule {
public:
    RecordedRule(const Rule& original, std::map<std::string, Fault> by_port)
        : Rule(original), by_port_(std::move(by_port)) {}

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const auto found = by_port_.find(printable(port.name()));
        if (found != by_port_.end())
            return found->second;
        return is_default
                   ? Fault{}
                   : fault_about(port.name(), Reason::unsupported, "has no record of " + text() + " in the dump");
    }

private:
    std::map<std::string, Fault> by_port_;
};

// An unknown code, as from a later release, must not replay as a pass.
Reason reason_with_code(const std::string& text) {
    for (int number = 0; number < static_cast<int>(Reason::none); ++number)
        if (reason_code(static_cast<Reason>(number)) == text)
            return static_cast<Reason>(number);
    return Reason::unsupported;
}

// A dump stores a fault's subject as the first word of its message.
Fault recorded_fault(const std::string& code, const std::string& message, const std::string& own_advice) {
    const size_t space = message.find(' ');
    if (space == std::string::npos)
        return {.reason = reason_with_code(code), .text = message, .own_advice = own_advice};
    return fault_about(message.substr(0, space), reason_with_code(code), message.substr(space + 1), own_advice);
}

} // namespace

std::string judgements_text(const Settings& settings, const Snapshot& snapshot) {
    std::string text;
    for (const Port& port : snapshot.ports) {
        for (const Rule* rule : rules_for(settings, &port)) {
            if (!rule->setting->beyond_sysfs || link_fault(port))
                continue;
            const Fault fault = rule->judge(port, snapshot);
            text += printable(rule->text()) + "\t" + printable(port.name()) +
                    (fault ? format_text("\t{}\t{}\t{}\n", reason_code(fault.reason), printable(fault.message()),
                                         printable(fault.own_advice))
                           : "\n");
        }
    }
    return text;
}

void replay_judgements(const Tree& tree, Settings& settings) {
    std::map<std::string, std::map<std::string, Fault>> recorded;
    for (const std::string& line : split(part_of(tree, dump::judgements), "\r\n")) {
        std::vector<std::string> words = split(line, "\t");
        const bool passed = words.size() == 2;
        words.resize(5);
        recorded[words[0]][words[1]] = passed ? Fault{} : recorded_fault(words[2], words[3], words[4]);
    }
    for (Group& group : settings.groups)
        for (std::shared_ptr<Rule>& rule : group.rules)
            if (rule->setting->beyond_sysfs)
                rule = std::make_shared<RecordedRule>(*rule, recorded[printable(rule->text())]);
}

std::set<std::string> files_of_dump(const std::string& folder) {
    namespace fs = std::filesystem;
    std::set<std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied))
        if (!fs::is_directory(entry.symlink_status()))
            files.insert(printable(entry.path().lexically_relative(folder).string()));
    return files;
}

void reject_partial_dump(const Tree& tree) {
    std::vector<std::string> missing = split(part_of(tree, dump::contents), "\r\n");
    if (missing.empty()) {
        missing = {dump::host, dump::judgements, dump::settings, dump::status};
        for (const std::string file : dump::copied_records)
            missing.push_back(dump::records + file);
    }
    const std::set<std::string> present = files_of_dump(tree.root());
    std::erase_if(missing, [&](const std::string& file) { return present.contains(file); });
    if (missing.empty() && !recorded_verdict(tree).is_object())
        missing = {format_text("a readable {}", dump::status)};
    if (!missing.empty())
        throw UsageError(
            printable(format_text("ib-ready: the dump in {} lacks {}", tree.root(), enumerate(missing, 100))));
}

void compare_with_recorded(Session& session, const Assessment& assessment) {
    Json recorded = recorded_verdict(session.tree);
    const auto text = [&](const char* key) {
        return recorded[key].is_string() ? recorded[key].get<std::string>() : "";
    };
    if (!text("settings_error").empty())
        session.warn("the host had invalid settings: " + printable(text("settings_error")));
    // The verdict lines are not compared, because their wording may differ between releases.
    if (text("verdict") != verdict_name(assessment.verdict) || text("reason") != reason_code(assessment.reason()) ||
        recorded["ready_ports"] != assessment.ready_ports)
        session.warn("this replay differs from what the host recorded: " + printable(text("message")));
}

} // namespace ib_ready
