// What MaxFlaps= and MaxLinkErrors= share: a limit on how much some counters rise within a span.
#pragma once

#include "rules/rule.hpp"

class CounterLimit : public Rule {
public:
    // COUNT/SPAN
    explicit CounterLimit(std::string_view text);

    [[nodiscard]] std::vector<std::string> counters() const final;
    [[nodiscard]] Fault judge(const Port& port, const Snapshot& snapshot) const final;

protected:
    [[nodiscard]] virtual bool counts(const std::string& counter) const = 0;
    // `counter` is the one that rose most. The detail follows the port's name.
    [[nodiscard]] virtual Fault excess(uint64_t count, const std::string& counter) const = 0;

private:
    [[nodiscard]] Fault counter_fault(const Port& port) const;
    [[nodiscard]] Fault history_fault(const Port& port, const Snapshot& snapshot) const;
    [[nodiscard]] Fault needs_root(const Port& port, const std::string& why) const;

    uint64_t most_ = 0;
    Duration span_{};
};

// Names the saturated counters of these rules, even on ports that the verdict does not need; or nothing.
std::string saturated_counters(const Settings& settings, const Snapshot& snapshot);
