// This module turns a series of snapshots into journal entries. It logs only changes, and at a limited rate.
#pragma once

#include "gate/assess.hpp"
#include "report/port_history.hpp"

namespace ib_ready {

class ChangeLog {
public:
    // `skips_initial_state` is for a run that continues an earlier run, which has logged that state already.
    explicit ChangeLog(bool skips_initial_state = false) : skips_initial_state_(skips_initial_state) {}

    // Returns an entry for each change of an adapter or a port since the last call.
    std::vector<LogEntry> changes(const Snapshot& snapshot, Time now);
    // Returns an entry if the verdict's line has changed. If the rate limit suppresses a change, a later call returns
    // it.
    std::optional<LogEntry> verdict(const Assessment& assessment, Time now);

private:
    // This token bucket allows a burst of entries, and then one entry in each refill period.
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
    // The key is the device name, and whether the limit is for error counters. Counters have a separate limit, so that
    // their entries cannot suppress the entry for a lost link.
    std::map<std::pair<std::string, bool>, RateLimit> rate_limits_;
    RateLimit verdict_limit_;
    std::string logged_line_;
    std::vector<LogEntry> entries_;
};

} // namespace ib_ready
