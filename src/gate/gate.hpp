// The gate decides whether a snapshot ends a wait or a check, and with what verdict.
#pragma once

#include "gate/assess.hpp"
#include "gate/watch.hpp"

namespace ib_ready {

struct Terms {
    Time deadline = forever;
    // An older pass from the fabric is asked about again before the gate opens.
    Duration fabric_pass_life = 1s;

    // A single look reads each port once, and ends when all have answered.
    bool single_look = false;
    // From then on it also ends as soon as the host passes.
    Time deadline_if_passing = forever;
    // Whether it gives up on a read that has stalled, or waits for it until the deadline.
    bool ends_on_stall = false;
    // A single look cannot wait out Settle=, and usually ignores it. With this, it fails as `settling` instead.
    bool fails_unsettled = false;
};

class Gate {
public:
    enum class Decision { keep_waiting, open, give_up };

    struct Step {
        Decision decision = Decision::keep_waiting;
        // Whether this snapshot's verdict has replaced assessment().
        bool accepted = false;
        Demand demand{};
    };

    Gate(Settings settings, const Terms& terms) : settings_(std::move(settings)), terms_(terms) {}

    Step step(const Snapshot& snapshot, Time now);

    [[nodiscard]] const Assessment& assessment() const { return assessment_; }

private:
    // A wait moves down this list, and goes back on any break.
    enum class State {
        not_ready,
        // Ready, but not yet for as long as Settle= asks.
        settling,
        // Ready by answers of different ages, which are being asked again.
        confirming,
        passed,
    };

    // A time in which one port has met one group's rules without a break.
    struct Streak {
        Time since{};
        unsigned drops = 0;
        Counters counters{};
    };

    [[nodiscard]] bool ends_single_look(const Snapshot& snapshot, const Assessment& fresh, Time now) const;
    void follow_streaks(const Snapshot& snapshot, const Assessment& fresh, Time now);
    template <typename Test> [[nodiscard]] const Port* missing_port(const Snapshot& snapshot, Test test) const;
    State next_state(const Snapshot& snapshot, Time now);
    Fault settle(const Snapshot& snapshot, Time now);
    Fault confirm(const Snapshot& snapshot, Time now);

    Settings settings_;
    Terms terms_;
    State state_ = State::not_ready;
    Assessment assessment_;
    Time accepted_at_{};
    // By group and port id.
    std::map<std::pair<size_t, std::string>, Streak> streaks_;
    // Link errors that have broken a streak since the last accepted snapshot.
    Fault new_errors_;
    // Set if link errors were what last started Settle= again.
    Fault cause_of_restart_;
    Time settled_at_ = forever;
    // The moment for which the gate wants proof that all was ready.
    Time confirming_from_{};
    Time fabric_passes_since_{};
};

} // namespace ib_ready
