#include "rules/counter_limit.hpp"

namespace ib_ready {

namespace {

class MaxLinkErrors : public CounterLimit {
public:
    using CounterLimit::CounterLimit;

private:
    [[nodiscard]] bool watches(const std::string& counter) const override { return counter != "link_downed"; }

    // The text omits the count. Otherwise every new error would be a change to report to the journal and to Slurm.
    [[nodiscard]] Fault excess(uint64_t /*count*/, const std::string& counter) const override {
        return {Reason::link_errors, "has had more errors than " + text() + " allows, most of them in " + counter};
    }
};

} // namespace

extern const Setting max_link_errors_setting = {.key = "MaxLinkErrors",
                                                .flag = "max-link-errors",
                                                .placeholder = "N/SPAN",
                                                .help = "Allow at most N link errors in SPAN, such as 100/1h",
                                                .apply = add_rule<MaxLinkErrors>,
                                                .beyond_sysfs = true};

} // namespace ib_ready
