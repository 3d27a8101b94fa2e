// This module decides when to query the fabric, so that thousands of booting nodes do not overload the subnet manager
// (SM). A round is one set of queries from one port.
//
// A port's first round starts soon after the port comes up. A pass is kept until the link changes. Failed ports take
// turns and share one back-off, so eight ports put no more load on a silent SM than one. The test of Verbs= is
// scheduled here too, because it is too expensive for each look.
#pragma once

#include "model/settings.hpp"

#include <random>

namespace ib_ready {

class FabricSchedule {
public:
    // During Settle=, passed tests are repeated at this interval. The monitor never repeats them more often.
    static constexpr Duration confirmation_period = 2s;

    struct Pace {
        // A port's first round starts after a random delay of at most this length.
        Duration spread{};
        // No round starts after this time. It could send nothing, and its failure would replace a real answer.
        Time deadline = forever;
        uint32_t seed = 0;
        // How often a query is sent before its silence counts. One lost packet must not drain a node.
        unsigned tries = 2;
        // The minimum time between two tests of Verbs=. A failed test is repeated after a tenth of this time.
        Duration verbs_period{};
    };

    // A passed test is repeated if it ran before `since`, or when its age reaches `every`.
    struct Confirmation {
        Time since{};
        Duration every = forever;
    };

    struct Round {
        Port port;
        FabricQuestions questions;
        uint64_t serial = 0;
    };

    FabricSchedule(const Settings& settings, const Pace& pace) : settings_(settings), pace_(pace), random_(pace.seed) {}

    // Copies the findings into the snapshot's ports, and forgets those of a port whose link has changed.
    void update(Snapshot& snapshot, Time now);
    void confirm(const Confirmation& wanted) { confirmation_ = wanted; }
    // The caller must finish() each round.
    std::vector<Round> start_due(Time now);
    // A question that has no outcome in `answers` counts as failed.
    void finish(uint64_t serial, const FabricFindings& answers, Time now);

    [[nodiscard]] Time next_due(Time now) const;
    [[nodiscard]] bool is_asking() const { return !running_.empty(); }

private:
    struct Entry {
        Port port;
        FabricQuestions wanted;
        // The questions of the rules that fail, and may yet pass.
        FabricQuestions failed;
        // When the next round is due regardless of the shared back-off.
        Time due = forever;
        Time last_round{};
        Time verbs_due{};
        bool answered = false;
        // The serial number of the running round, or 0. A link change resets it, so the old round's answer is dropped.
        uint64_t running = 0;
    };

    [[nodiscard]] FabricQuestions questions_of(const Port& port, bool only_failed) const;
    [[nodiscard]] Time confirmation_due(const Entry& entry) const;
    [[nodiscard]] bool has_room(Time now) const;
    Duration random_between(Duration least, Duration most);
    Round start(Entry& entry, Time now);

    const Settings& settings_;
    Pace pace_;
    std::minstd_rand random_;
    Confirmation confirmation_;
    // The key is Port::id().
    std::map<std::string, Entry> entries_;
    std::map<uint64_t, std::pair<std::string, FabricQuestions>> running_;
    uint64_t rounds_ = 0;
    unsigned failures_ = 0;
    Time next_retry_{};
};

} // namespace ib_ready
