// When a wait or a single look is over, and with what verdict. Pure: snapshots and the time go in.
#pragma once

#include "gate/assess.hpp"
#include "gate/look_cycle.hpp"

struct Terms {
    // A single look may wait for a stalled read, up to its deadline: never, if that could change the verdict, or
    // always.
    enum class Stalls { end_it, if_needed, always };

    Time deadline = forever;
    // It ends with the first look that has all its answers, whatever they are.
    bool single_look = false;
    Stalls outwaits_stalls = Stalls::if_needed;
};

class Gate {
public:
    // A wait moves down this list, and goes back to `not_ready` or `settling` on any break.
    enum class State { first_look, not_ready, settling, confirming, passed };
    enum class Decision { keep_waiting, open, give_up };

    struct Step {
        Decision decision = Decision::keep_waiting;
        // Whether assessment() is of this snapshot.
        bool accepted = false;
        Demand demand{};
    };

    Gate(Settings settings, const Terms& terms) : settings_(std::move(settings)), terms_(terms) {}

    Step step(const Snapshot& snapshot, Time now);

    [[nodiscard]] const Assessment& assessment() const { return assessment_; }
    [[nodiscard]] const Terms& terms() const { return terms_; }

private:
    // A port that has met a group's rules without a break since then.
    struct Run {
        Time since{};
        unsigned drops = 0;
        Counters counters{};
    };

    [[nodiscard]] bool is_last_look(const Snapshot& snapshot, const Assessment& fresh, Time now) const;
    void follow_runs(const Snapshot& snapshot, const Assessment& fresh, Time now);
    template <typename Test> [[nodiscard]] bool groups_have(Test test) const;
    State next_state(const Snapshot& snapshot, Time now);
    State hold_back(State state, Fault fault);

    Settings settings_;
    Terms terms_;
    State state_ = State::first_look;
    Assessment assessment_;
    Time accepted_at_{};
    // By group and port id.
    std::map<std::pair<size_t, std::string>, Run> runs_;
    // What broke a run since the last accepted snapshot, and what last started Settle= again, if it was link errors.
    Fault new_errors_;
    Fault errors_;
    Time settled_at_ = forever;
    Time confirming_from_{};
    Time confirm_since_{};
};
