// Turns a series of snapshots into journal entries. Only changes are logged, and at a limited rate. Pure.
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
    // The reason or verdict that selects the entry's text in the catalog. If empty, `kind` selects the text.
    std::string_view topic{};
};

std::string_view kind_name(EntryKind kind);

// The MESSAGE_ID of a kind of entry, a reason or a verdict. The ID is a hash of the name, so neither may change.
std::string message_id(std::string_view topic);

Entry verdict_entry(const Assessment& assessment);

// What happened to one counted port between two looks.
class PortHistory {
public:
    std::vector<Entry> update(const Port& port, Time now);
    void on_adapter_gone(Time now);

private:
    void log_link(const Port& port, Time now, std::vector<Entry>& entries);
    void log_lids_and_rate(const Port& port, std::vector<Entry>& entries) const;
    void log_counters(const Port& port, std::vector<Entry>& entries) const;

    bool up_ = false;
    std::string condition_;
    bool link_up_ = false;
    std::optional<Time> lost_at_;
    // What was read when the port was last up.
    std::optional<Reading> last_up_;
    unsigned drops_ = 0;
};

// "ACTIVE", "DOWN (Disabled)", "stalled" or "unreadable".
std::string port_condition(const Port& port);

class ChangeLog {
public:
    // `skips_initial_state` is for a run that continues an earlier run, which has logged that state already.
    explicit ChangeLog(bool skips_initial_state = false) : skips_initial_state_(skips_initial_state) {}

    // What happened to adapters and ports since the last call.
    std::vector<Entry> changes(const Snapshot& snapshot, Time now);
    // An entry if the verdict's line has changed. A change that the rate limit suppresses is returned by a later call.
    std::optional<Entry> verdict(const Assessment& assessment, Time now);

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

    void log(const std::string& device, Entry entry, Time now);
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
    std::vector<Entry> entries_;
};
