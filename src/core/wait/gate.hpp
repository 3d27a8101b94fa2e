// The wait as a state machine: snapshots and the time go in, a decision comes out.
#pragma once

#include "core/judge/verdict.hpp"

#include <functional>

namespace ibready {

// How long one look may take, where nothing else bounds it.
inline constexpr Duration single_look_limit = 5s;

class Gate {
public:
    enum class Decision {
        keep_waiting,
        open,
        // Not ready, but Wait=no lets the boot go on.
        release,
        give_up,
    };

    // Whether the fabric's answers are all from that moment or later. If not, it asks again.
    using Confirm = std::function<bool(Time)>;

    // A gate that takes over from another at `restarted` has time for one look, whatever its Timeout=.
    Gate(const Settings& settings, Confirm confirm, Time restarted = {})
        : settings_(settings), confirm_(std::move(confirm)), restarted_(restarted) {}

    Decision step(const Snapshot& snapshot, Time now);

    // Whether the last step took its snapshot as the state of the host.
    [[nodiscard]] bool accepted() const { return accepted_; }
    [[nodiscard]] const Assessment& assessment() const { return assessment_; }
    [[nodiscard]] bool looks_once() const { return !settings_.wait || settings_.timeout == 0s; }
    [[nodiscard]] Time deadline() const;
    // When Settle= will have passed, if nothing breaks it.
    [[nodiscard]] Time settled_at() const { return after(ready_since_, settings_.settle); }

private:
    struct Baseline {
        unsigned drops = 0;
        Counters counters;
    };

    [[nodiscard]] std::map<std::string, Fault> disturbances(const Snapshot& snapshot) const;
    void forget_broken_ports(const Snapshot& snapshot, const Assessment& assessment);
    void apply_settle(const Snapshot& snapshot, Time now);
    void apply_confirmation(Time now);
    void hold_back(Fault fault);

    const Settings& settings_;
    Confirm confirm_;
    Time restarted_;
    Time confirm_from_ = forever;
    Assessment assessment_;
    bool accepted_ = false;
    bool has_assessment_ = false;
    Time ready_since_ = forever;
    // Why the settle time last began again, if errors were the cause.
    Fault errors_;
    // The ports that were ready at the last look, by id.
    std::map<std::string, Baseline> baselines_;
};

} // namespace ibready
