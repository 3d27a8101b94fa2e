// The gate decides whether a snapshot ends a wait or a check, and with what verdict.
#pragma once

#include "gate/assess.hpp"
#include "gate/watch.hpp"

namespace ib_ready {

struct Terms {
    Time deadline = forever;
    // A passed fabric test that is older than this is repeated before the gate opens.
    Duration fabric_pass_life = 1s;

    // A single look reads each port once, and ends when all have answered.
    bool single_look = false;
    // After this time, a single look also ends as soon as the host passes.
    Time deadline_if_passing = forever;
    // If set, a single look gives up on a stalled read. Otherwise it waits for the read until the deadline.
    bool ends_on_stall = false;
    // A single look cannot wait for Settle=, and usually ignores it. If this is set, it fails as `settling` instead.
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
    // A wait goes through these states in order. It goes back if the host stops being ready.
    enum class State {
        not_ready,
        // The host is ready, but not yet for as long as Settle= requires.
        settling,
        // The host is ready, but some answers are old and are being read again.
        confirming,
        passed,
    };

    // A period in which one port has met one group's rules without interruption.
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
    // The key is the group's index and Port::id().
    std::map<std::pair<size_t, std::string>, Streak> streaks_;
    // Link errors that have broken a streak since the last accepted snapshot.
    Fault new_errors_;
    // Set if link errors caused the last restart of the Settle= period.
    Fault cause_of_restart_;
    Time settled_at_ = forever;
    // confirm() requires proof that all the needed ports were ready at this moment.
    Time confirming_from_{};
    Time fabric_passes_since_{};
};

} // namespace ib_ready
