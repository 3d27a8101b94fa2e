// MaxLinkErrors=
#include "rules/counter_limit.hpp"

namespace {

class MaxLinkErrors : public CounterLimit {
public:
    using CounterLimit::CounterLimit;

    [[nodiscard]] std::vector<std::string> counters() const override {
        std::vector<std::string> names(link_error_counters.begin(), link_error_counters.end());
        std::erase(names, "link_downed");
        return names;
    }

private:
    [[nodiscard]] const std::vector<Rise>& rises(const LinkHistory& history) const override { return history.errors; }

    // Without the count, which would make each look news to the journal and to Slurm.
    [[nodiscard]] Fault excess(uint64_t /*count*/) const override {
        return {Reason::link_errors, "has had more link errors than " + text() + " allows"};
    }
};

} // namespace

extern const Setting max_link_errors_setting = {SectionKind::require,
                                                "MaxLinkErrors",
                                                "max-link-errors",
                                                Setting::Shape::single,
                                                "N/SPAN",
                                                "",
                                                "Most link errors within that time: 100/1h",
                                                add_rule<MaxLinkErrors>,
                                                beyond_sysfs};
