#include "rules/counter_limit.hpp"

namespace ib_ready {

namespace {

class MaxFlaps : public CounterLimit {
public:
    using CounterLimit::CounterLimit;

private:
    [[nodiscard]] bool watches(const std::string& counter) const override { return counter == "link_downed"; }

    [[nodiscard]] Fault excess(uint64_t count, const std::string& /*counter*/) const override {
        const std::string times = count == 1 ? "once" : format_text("{} times", count);
        return {Reason::flapping, "has lost its link " + times + ", more than " + text() + " allows"};
    }
};

constexpr std::string_view default_limit = "3/1h";

class DefaultMaxFlaps : public MaxFlaps {
public:
    DefaultMaxFlaps() : MaxFlaps(default_limit) { value = default_limit; }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& snapshot) const override {
        const auto losses = port.history.find("link_downed");
        if (losses == port.history.end() || is_saturated(losses->first, losses->second.value))
            return {};
        const Fault fault = history_fault(port, snapshot);
        return cannot_tell(fault.reason) ? Fault{} : fault;
    }
};

} // namespace

extern const Setting max_flaps_setting = {.key = "MaxFlaps",
                                          .flag = "max-flaps",
                                          .placeholder = "N/SPAN",
                                          .help = "Allow at most N link losses in SPAN, such as 2/1h",
                                          .apply = add_rule<MaxFlaps>,
                                          .beyond_sysfs = true,
                                          .check_default = default_limit,
                                          .make_default_rule = default_rule<DefaultMaxFlaps>};

} // namespace ib_ready
