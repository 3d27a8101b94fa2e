#include "rules/rule.hpp"

namespace ib_ready {

namespace {

class LiveSm : public Rule {
public:
    [[nodiscard]] FabricQuestions questions() const override { return {.sm_info = true, .sa = true}; }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        return fabric_fault(port, port.fabric.sm_outcome, Reason::sm_silent, "the subnet manager");
    }
};

} // namespace

extern const Setting live_sm_setting = {.key = "LiveSM",
                                        .flag = "live-sm",
                                        .shape = Setting::Shape::boolean,
                                        .placeholder = "BOOL",
                                        .default_value = "no",
                                        .help = "Require an answer from the master subnet manager",
                                        .apply = add_rule<LiveSm>,
                                        .beyond_sysfs = true};

} // namespace ib_ready
