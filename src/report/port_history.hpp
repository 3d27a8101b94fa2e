// This module compares a port with its earlier state, and describes each change as a journal entry.
#pragma once

#include "report/log_entry.hpp"

namespace ib_ready {

// Remembers the state of one counted port from one look to the next.
class PortHistory {
public:
    std::vector<LogEntry> update(const Port& port, Time now);
    void on_adapter_gone(Time now);

private:
    void log_link(const Port& port, Time now, std::vector<LogEntry>& entries);
    void log_lids_and_rate(const Port& port, std::vector<LogEntry>& entries) const;
    void log_counters(const Port& port, std::vector<LogEntry>& entries) const;

    bool up_ = false;
    std::string condition_;
    bool link_up_ = false;
    std::optional<Time> lost_at_;
    // What was read when the port was last up.
    std::optional<PortReading> last_up_;
    unsigned drops_ = 0;
};

// Returns text such as "ACTIVE", "DOWN (Disabled)", "stalled" or "unreadable".
std::string port_condition(const Port& port);

} // namespace ib_ready
