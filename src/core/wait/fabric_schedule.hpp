// When to ask the fabric what, so that thousands of nodes booting at once do not drown the SM.
#pragma once

#include "core/settings/settings.hpp"

#include <random>

namespace ibready {

// A port is first asked soon after it comes up. Passes are kept. Failures share one back-off for the
// whole node and take turns, so eight rails cost a silent SM no more than one.
class FabricSchedule {
public:
    struct Round {
        Port port;
        FabricQuestions questions;
        uint64_t serial = 0;
    };

    // A port's first round starts at a random moment within `spread`.
    FabricSchedule(const Settings& settings, Duration spread, uint32_t seed)
        : settings_(settings), spread_(spread), random_(seed) {}

    // Forgets what a changed link has made void, and copies the rest into the ports.
    void update(Snapshot& snapshot, Time now);
    // Starts at most `limit` rounds. Each must be finished.
    std::vector<Round> start_due(Time now, size_t limit);
    // `answers` holds only what was asked; a question without an answer has failed.
    void finish(const Round& round, const FabricFindings& answers, unsigned packets, Time now);
    // Has passes from before `moment` asked again. True if there are none, and none is being asked.
    bool confirm_since(Time moment, Time now);

    [[nodiscard]] Time next_due() const;

private:
    struct Entry {
        Port port;
        FabricQuestions wanted;
        // When the round outside the back-off is due.
        Time due = forever;
        Time last_round{};
        // The start of the last round that asked about everything.
        Time confirmed{};
        bool confirming = true;
        bool answered = false;
        // The serial number of the running round, or 0. A round from before a link change matches none.
        uint64_t running = 0;
    };

    [[nodiscard]] FabricQuestions failed_questions(const Entry& entry) const;
    Duration random_between(Duration least, Duration most);
    Round start(Entry& entry, Time now);

    const Settings& settings_;
    Duration spread_;
    std::minstd_rand random_;
    std::map<std::string, Entry> entries_;
    uint64_t rounds_ = 0;
    unsigned failures_ = 0;
    Time next_retry_{};
};

} // namespace ibready
