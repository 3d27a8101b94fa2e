#include "rules/rule.hpp"

namespace ib_ready {

std::vector<const Rule*> rules_for(const Settings& settings, const Port* port) {
    std::vector<const Rule*> rules;
    for (const Group& group : settings.groups)
        if (!group.rules.empty() && (port == nullptr || group.contains(*port)))
            for (const auto& rule : group.rules)
                rules.push_back(rule.get());
    return rules;
}

std::set<std::string> interfaces_in(const Settings& settings) {
    std::set<std::string> names;
    for (const Rule* rule : rules_for(settings))
        names.insert(rule->interface());
    names.erase("");
    return names;
}

bool has_fabric_rules(const Settings& settings) {
    return settings.infiniband != Expectation::off &&
           std::ranges::any_of(rules_for(settings), [](const Rule* rule) { return rule->questions().sends_packets(); });
}

bool has_counter_rules(const Settings& settings, bool with_defaults) {
    return std::ranges::any_of(rules_for(settings), [&](const Rule* rule) {
        return (with_defaults || !rule->is_default) && !rule->counters().empty();
    });
}

Fault unknown_value(const Port& port, std::string_view what, const Fault& why) {
    if (!why)
        return fault_about(port.name(), Reason::unreadable, format_text("does not report its {}", what));
    return fault_about(port.name(), why.reason, format_text("does not report its {}: {}", what, why.text),
                       why.own_advice);
}

Fault fabric_fault(const Port& port, const std::optional<Fault>& outcome, Reason silence, const std::string& asked) {
    if (port.omni_path)
        return fault_about(port.name(), Reason::unsupported, "is Omni-Path, where fabric rules cannot be judged");
    if (outcome && !*outcome)
        return {};
    const Fault fault = port.fabric.obstacle
                            ? port.fabric.obstacle
                            : outcome.value_or(Fault{silence, "has no answer from " + asked + " yet", true});
    return fault.about(port.name());
}

} // namespace ib_ready
