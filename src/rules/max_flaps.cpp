#include "rules/counter_limit.hpp"

namespace {

class MaxFlaps : public CounterLimit {
public:
    using CounterLimit::CounterLimit;

private:
    [[nodiscard]] bool watches(const std::string& counter) const override { return counter == "link_downed"; }

    [[nodiscard]] Fault excess(uint64_t count, const std::string& /*counter*/) const override {
        const std::string times = count == 1 ? "once" : fmt::format("{} times", count);
        return {Reason::flapping, "has lost its link " + times + ", more than " + text() + " allows"};
    }
};

} // namespace

extern const Setting max_flaps_setting = {.key = "MaxFlaps",
                                          .flag = "max-flaps",
                                          .placeholder = "N/SPAN",
                                          .help = "Most link losses within that time: 2/1h",
                                          .apply = add_rule<MaxFlaps>,
                                          .beyond_sysfs = true};
