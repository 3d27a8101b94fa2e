#include "rules/rule.hpp"

namespace ib_ready {

namespace {

class Verbs : public Rule {
public:
    // Finding the node costs the adapter nothing, so every read does it. The costly test runs in the fabric's rounds.
    void read(PortSource& source, PortReading& reading) const override { reading.verbs_node = source.verbs_node(); }
    [[nodiscard]] FabricQuestions questions() const override { return {.verbs = true}; }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Result<std::string>& node = port.reading.verbs_node;
        if (!node && !node.fault)
            return unknown_value(port, "verbs node", {});
        const Fault unfinished = port.fabric.obstacle.reason == Reason::no_resources
                                     ? port.fabric.obstacle
                                     : Fault{Reason::stalled, "does not finish the verbs test", true};
        const Fault fault = node.fault ? node.fault : port.fabric.verbs_outcome.value_or(unfinished);
        return fault ? fault.about(port.name()) : fault;
    }
};

class KeepsVerbsNode : public Rule {
public:
    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        if (!port.past.had_verbs_node || port.has_verbs_node.value_or(true))
            return {};
        return fault_about(
            port.name(), Reason::no_verbs, "has lost its verbs device, so no job can open it",
            format_text("load ib_uverbs; the port had a verbs device before; to accept it without one, {}",
                        forget_advice));
    }
};

} // namespace

extern const Setting verbs_setting = {.key = "Verbs",
                                      .flag = "verbs",
                                      .shape = Setting::Shape::boolean,
                                      .placeholder = "BOOL",
                                      .default_value = "no",
                                      .help = "Test that an ordinary user's job can use the port",
                                      .apply = add_rule<Verbs>,
                                      .beyond_sysfs = true,
                                      .check_default = "a verbs device must not disappear",
                                      .make_default_rule = default_rule<KeepsVerbsNode>};

} // namespace ib_ready
