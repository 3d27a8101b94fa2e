// This module turns a series of snapshots into journal entries. It logs only changes, and at a limited rate.
#pragma once

#include "gate/assess.hpp"
#include "report/port_history.hpp"

namespace ib_ready {

class ChangeLog {
public:
    // `skips_initial_state` is for a run that continues an earlier run, which has logged that state already.
    explicit ChangeLog(bool skips_initial_state = false) : skips_initial_state_(skips_initial_state) {}

    // What happened to adapters and ports since the last call.
    std::vector<LogEntry> changes(const Snapshot& snapshot, Time now);
    // An entry if the verdict's line has changed. A change that the rate limit suppresses is returned by a later call.
    std::optional<LogEntry> verdict(const Assessment& assessment, Time now);

private:
    // A token bucket: allows a burst of entries, then one entry for each refill period.
    class RateLimit {
    public:
        bool take(Time now);
        [[nodiscard]] bool is_full(Time now) const { return full_at_ <= now; }

        unsigned suppressed = 0;
        bool suppression_logged = false;

    private:
        Time full_at_{};
    };

    struct Adapter {
        std::string name;
        std::map<int, PortHistory> ports;
        bool present = false;
        uint64_t last_look = 0;
    };

    void log(const std::string& device, LogEntry entry, Time now);
    void log_arrival(Adapter& adapter, const Port& port, Time now);
    void log_departures(Time now);
    void log_suppressed(const Snapshot& snapshot, Time now);

    bool skips_initial_state_;
    uint64_t looks_ = 0;
    std::map<std::string, Adapter> adapters_;
    // By device name and "is for error counters". Counters have their own limit, so as not to crowd out a lost link.
    std::map<std::pair<std::string, bool>, RateLimit> rate_limits_;
    RateLimit verdict_limit_;
    std::string logged_line_;
    std::vector<LogEntry> entries_;
};

} // namespace ib_ready
