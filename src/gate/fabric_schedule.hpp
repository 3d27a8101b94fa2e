// This module decides when to query the fabric, so that thousands of booting nodes do not overload the subnet manager
// (SM). A port is first queried soon after it comes up. A pass is kept until the link changes. Failed ports take turns
// and share one back-off, so eight rails cost a silent SM no more than one. The test of Verbs= is too expensive for
// each look, so it is scheduled here too.
#pragma once

#include "model/settings.hpp"

#include <random>

namespace ib_ready {

class FabricSchedule {
public:
    // During Settle=, and in the monitor at most, passes are asked about again this often.
    static constexpr Duration confirmation_period = 2s;

    struct Pace {
        // A port's first round starts at a random moment within this.
        Duration spread{};
        // No round starts after this, since it could send nothing, and its silence would replace a real answer.
        Time deadline = forever;
        uint32_t seed = 0;
        // How often a query is sent before its silence counts. One lost packet must not drain a node.
        unsigned tries = 2;
        // The least time between two tests of Verbs=. A test that failed is repeated after a tenth of it.
        Duration verbs_period{};
    };

    // Which passes to ask about again: those from before `since`, and each one at the age of `every`.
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
    // A question that `answers` leaves open counts as failed.
    void finish(uint64_t serial, const FabricFindings& answers, Time now);

    [[nodiscard]] Time next_due(Time now) const;
    [[nodiscard]] bool is_asking() const { return !running_.empty(); }

private:
    struct Entry {
        Port port;
        FabricQuestions wanted;
        // The questions of the rules that fail, and may yet pass.
        FabricQuestions failed;
        // When a round outside the back-off is due.
        Time due = forever;
        Time last_round{};
        Time verbs_due{};
        bool answered = false;
        // The serial number of the running round, or 0. A round from before a link change matches none.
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
    // By port id.
    std::map<std::string, Entry> entries_;
    std::map<uint64_t, std::pair<std::string, FabricQuestions>> running_;
    uint64_t rounds_ = 0;
    unsigned failures_ = 0;
    Time next_retry_{};
};

} // namespace ib_ready
