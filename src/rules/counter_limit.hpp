// MaxFlaps= and MaxLinkErrors= limit how much some counters may rise within a time span. This is their base class.
#pragma once

#include "rules/rule.hpp"

namespace ib_ready {

class CounterLimit : public Rule {
public:
    // Parses COUNT/SPAN.
    explicit CounterLimit(std::string_view text);

    [[nodiscard]] std::vector<std::string> counters() const final;
    [[nodiscard]] Fault judge(const Port& port, const Snapshot& snapshot) const override;

protected:
    [[nodiscard]] Fault history_fault(const Port& port, const Snapshot& snapshot) const;
    [[nodiscard]] virtual bool watches(const std::string& counter) const = 0;
    // Returns the fault for exceeding the limit. `counter` is the one that rose most. The caller adds the subject.
    [[nodiscard]] virtual Fault excess(uint64_t count, const std::string& counter) const = 0;

private:
    [[nodiscard]] Fault counter_fault(const Port& port) const;
    [[nodiscard]] Fault needs_root(const Port& port, const std::string& why) const;

    uint64_t limit_ = 0;
    Duration span_{};
};

// Returns a sentence that names the saturated counters of these rules, or "". It includes ports that the verdict does
// not need.
std::string saturated_counters(const Settings& settings, const Snapshot& snapshot);

} // namespace ib_ready
