// Turns a series of looks into journal entries: changes only, and never a flood.
#pragma once

#include "core/story/port_changes.hpp"

namespace ibready {

class Story {
public:
    // One that continues another process's story leaves out what the first look finds.
    explicit Story(bool continues = false) : continues_(continues) {}

    // What happened to adapters and ports since the last call.
    std::vector<Entry> changes(const Snapshot& snapshot, Time now);
    // The verdict, if it is news. One that is held back is told by a later call.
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

    void tell(const std::string& device, Entry entry, Time now);
    void tell_arrival(Adapter& adapter, const Port& port, Time now);
    void tell_departures(Time now);
    void tell_held_back(const Snapshot& snapshot, Time now);

    bool continues_;
    uint64_t looks_ = 0;
    std::map<std::string, Adapter> adapters_;
    // By device name, and by whether it is for error counters, which must not crowd out a lost link.
    std::map<std::pair<std::string, bool>, Allowance> allowances_;
    Allowance verdict_allowance_;
    std::string told_line_;
    std::vector<Entry> entries_;
};

} // namespace ibready
