// Turns a series of snapshots into journal entries: changes only, and never a flood. Pure.
#pragma once

#include "gate/assess.hpp"

enum class EntryKind {
    adapter_seen,
    adapter_renamed,
    adapter_gone,
    link_up,
    port_state,
    port_active,
    link_lost,
    link_returned,
    lid_changed,
    sm_changed,
    rate_changed,
    errors_rose,
    link_flapped,
    suppressed,
    verdict,
    timeout,
    notice
};

// The priorities of syslog.
enum class Severity { error = 3, warning = 4, notice = 5, info = 6, debug = 7 };

struct Entry {
    EntryKind kind = EntryKind::notice;
    Severity severity = Severity::info;
    std::string message{};
    // "IB_NAME=value"
    std::vector<std::string> fields{};
    // What the catalog explains the entry by, if not by its kind: a reason or a verdict.
    std::string_view topic{};
};

std::string_view kind_name(EntryKind kind);

// The MESSAGE_ID of a kind of entry, a reason or a verdict. It follows from the name, which never changes.
std::string message_id(std::string_view topic);

Entry verdict_entry(const Assessment& assessment);

// What happened to one counted port between two looks.
class PortHistory {
public:
    std::vector<Entry> update(const Port& port, Time now);
    // The port's adapter has gone.
    void vanish(Time now);

private:
    void log_link(const Port& port, Time now, std::vector<Entry>& entries);
    void log_settings(const Port& port, std::vector<Entry>& entries) const;
    void log_counters(const Port& port, std::vector<Entry>& entries) const;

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

class ChangeLog {
public:
    // One that continues the log of another process leaves out what the first look finds.
    explicit ChangeLog(bool continues = false) : continues_(continues) {}

    // What happened to adapters and ports since the last call.
    std::vector<Entry> changes(const Snapshot& snapshot, Time now);
    // The verdict, if it is news. One that is held back is logged by a later call.
    std::optional<Entry> verdict(const Assessment& assessment, Time now);

private:
    // A burst of entries, then one for each refill period.
    class Allowance {
    public:
        bool take(Time now);
        [[nodiscard]] bool is_full(Time now) const { return full_at_ <= now; }

        unsigned held_back = 0;
        bool announced = false;

    private:
        Time full_at_{};
    };

    struct Adapter {
        std::string name;
        std::map<int, PortHistory> ports;
        bool present = false;
        uint64_t last_look = 0;
    };

    void log(const std::string& device, Entry entry, Time now);
    void log_arrival(Adapter& adapter, const Port& port, Time now);
    void log_departures(Time now);
    void log_held_back(const Snapshot& snapshot, Time now);

    bool continues_;
    uint64_t looks_ = 0;
    std::map<std::string, Adapter> adapters_;
    // By device name, and by whether it is for error counters, which must not crowd out a lost link.
    std::map<std::pair<std::string, bool>, Allowance> allowances_;
    Allowance verdict_allowance_;
    std::string logged_line_;
    std::vector<Entry> entries_;
};
