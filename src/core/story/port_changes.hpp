// What happened to one counted port between two looks.
#pragma once

#include "core/story/entry.hpp"

namespace ibready {

class PortHistory {
public:
    std::vector<Entry> update(const Port& port, Time now);
    // The port's adapter has gone.
    void vanish(Time now);

private:
    void tell_link(const Port& port, Time now, std::vector<Entry>& entries);
    void tell_settings(const Port& port, std::vector<Entry>& entries) const;
    void tell_counters(const Port& port, std::vector<Entry>& entries) const;

    bool up_ = false;
    std::string state_;
    bool link_up_ = false;
    std::optional<Time> lost_at_;
    // From the last look at which the port was up.
    std::optional<Reading> last_up_;
    unsigned drops_ = 0;
};

// "ACTIVE", "DOWN (Disabled)", "stalled" or "unreadable".
std::string port_condition(const Port& port);

} // namespace ibready
