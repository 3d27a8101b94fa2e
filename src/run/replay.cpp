// Records and replays the judgements of the rules that need more than sysfs. Each line of a dump's file has RULE, PORT,
// REASON, DETAIL and CURE, separated by tabs. A pass has only RULE and PORT.
#include "rules/rule.hpp"
#include "run/session.hpp"

namespace {

class RecordedRule : public Rule {
public:
    RecordedRule(const Rule& original, std::map<std::string, Fault> by_port)
        : Rule(original), by_port_(std::move(by_port)) {}

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const auto found = by_port_.find(printable(port.name()));
        if (found != by_port_.end())
            return found->second;
        return {Reason::unsupported, port.name() + " has no record of " + text() + " in the dump"};
    }

private:
    std::map<std::string, Fault> by_port_;
};

// An unknown code, as from a later release, must not replay as a pass.
Reason reason_with_code(const std::string& text) {
    for (int number = 0; number < static_cast<int>(Reason::none); ++number)
        if (code(static_cast<Reason>(number)) == text)
            return static_cast<Reason>(number);
    return Reason::unsupported;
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
                    (fault ? fmt::format("\t{}\t{}\t{}\n", code(fault.reason), printable(fault.detail),
                                         printable(fault.cure))
                           : "\n");
        }
    }
    return text;
}

void replay_judgements(const Tree& tree, Settings& settings) {
    std::map<std::string, std::map<std::string, Fault>> recorded;
    for (const std::string& line : split(tree.bytes(dump::judgements, size_t{1} << 26U).text, "\r\n")) {
        std::vector<std::string> words = split(line, "\t");
        const bool passed = words.size() == 2;
        words.resize(5);
        recorded[words[0]][words[1]] =
            passed ? Fault{} : Fault{.reason = reason_with_code(words[2]), .detail = words[3], .cure = words[4]};
    }
    for (Group& group : settings.groups)
        for (std::shared_ptr<Rule>& rule : group.rules)
            if (rule->setting->beyond_sysfs)
                rule = std::make_shared<RecordedRule>(*rule, recorded[printable(rule->text())]);
}
