// What MaxFlaps= and MaxLinkErrors= share: a limit on how much some counters rise within a span.
#pragma once

#include "rules/rule.hpp"

class CounterLimit : public Rule {
public:
    // COUNT/SPAN
    explicit CounterLimit(std::string_view text);

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& snapshot) const final;

protected:
    [[nodiscard]] virtual const std::vector<Rise>& rises(const LinkHistory& history) const = 0;
    // Its detail follows the port's name.
    [[nodiscard]] virtual Fault excess(uint64_t count) const = 0;

private:
    [[nodiscard]] Fault counter_fault(const Port& port) const;

    uint64_t most_ = 0;
    Duration span_{};
};

// What these rules cannot see, even on ports that the verdict does not need; or nothing.
std::string blind_spots(const Settings& settings, const Snapshot& snapshot);
