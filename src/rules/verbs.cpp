#include "rules/rule.hpp"

namespace {

class Verbs : public Rule {
public:
    // Finding the node costs the adapter nothing, so every read does it. The costly test runs in the fabric's rounds.
    void read(PortSource& source, Reading& reading) const override { reading.verbs_node = source.verbs_node(); }
    [[nodiscard]] FabricQuestions questions() const override { return {.verbs = true}; }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Read<std::string>& node = port.reading.verbs_node;
        if (!node && !node.fault)
            return unknown_value(port, "verbs node", {});
        const Fault unfinished = port.fabric.obstacle.reason == Reason::no_resources
                                     ? port.fabric.obstacle
                                     : Fault{Reason::stalled, "does not return from the test of its verbs", true};
        const Fault fault = node.fault ? node.fault : port.fabric.verbs_outcome.value_or(unfinished);
        return fault ? fault.prefixed(port.name()) : fault;
    }
};

} // namespace

extern const Setting verbs_setting = {.key = "Verbs",
                                      .flag = "verbs",
                                      .shape = Setting::Shape::boolean,
                                      .placeholder = "BOOL",
                                      .default_value = "no",
                                      .help = "An ordinary user's job could use the port now",
                                      .apply = add_rule<Verbs>,
                                      .beyond_sysfs = true};
