// The reads that may block, from wanting one to believing its answer. Pure.
// - No second read of a subject starts while one runs.
// - An answer is believed only until the subject is to be read again.
// - A late read holds up nothing else. Its answer is kept until the other late reads have theirs, or slow adapters
//   would never all have one at the same moment.
#pragma once

#include "gate/timing.hpp"
#include "model/snapshot.hpp"

#include <deque>

struct PortJob {
    int number = 0;
    bool counted = true;
    // Reading a management function's counters floods the kernel log.
    bool may_read_counters = false;
    // Those of the settings whose rules hold for it.
    std::vector<uint16_t> groups{};

    bool operator==(const PortJob&) const = default;
};
IB_WIRE_FIELDS(PortJob, number, counted, may_read_counters, groups)

// What a worker is to read.
struct Job {
    // Details are for display alone, and so apart from what the verdict needs.
    enum class Kind { vpd, ports, interface, details };
    // With a PCI address, an adapter or an interface.
    using Key = std::pair<Kind, std::string>;

    Key key;
    // The device's name, or for VPD the function's identity.
    std::string target{};
    // Of the PCI function, for its VPD or its link.
    std::string function_folder{};
    std::vector<PortJob> ports{};

    bool operator==(const Job&) const = default;
};
IB_WIRE_FIELDS(Job, key, target, function_folder, ports)

struct Answer {
    // ib-ready itself could not do the job.
    Fault failure;
    std::map<int, Reading> readings{};
    // The device was renamed or removed.
    bool gone = false;
    // A port was no longer ACTIVE at the end of a slow read, and was read anew.
    bool read_twice = false;
    Vpd vpd = Vpd::unread;
    Interface interface {};
};
IB_WIRE_FIELDS(Answer, failure, readings, gone, read_twice, vpd, interface)

class Reads {
public:
    // A read moves down this list, and may skip the two late states.
    enum class State { queued, running, late, stalled, answered };

    struct Entry {
        Job job;
        State state = State::queued;
        Time started{};
        Time answered_at{};
        Answer answer{};
        // The ports that have lost their link since it started.
        std::set<int> lost_links{};
        // It was late, and no look has had all its answers since.
        bool kept = false;
        // Its subject has changed or gone while it ran.
        bool obsolete = false;
        bool failed_before = false;
        // Twice what the last read took, unless that was a stall. A slow adapter gets at least this long.
        Duration allowance{};

        [[nodiscard]] Duration stalls_after() const { return std::max(look_limit, allowance); }
        [[nodiscard]] bool is_believed(int port) const;
        [[nodiscard]] bool is_believed() const;
    };

    explicit Reads(size_t most_workers) : most_workers_(most_workers), room_(most_workers) {}

    // Drops the answers of the last look.
    void begin_look(Time now);
    // Queues those that have no answer and are not being read, and forgets all others of that kind.
    void want(Job::Kind kind, std::vector<Job> jobs);
    std::vector<Job> start_due(Time now);
    // Moves running reads on to the late states. True if one has moved.
    bool age(Time now, const std::set<Job::Key>& asleep);
    // Says why the answer is set aside, or nothing.
    std::string finish(const Job::Key& key, Answer answer, Time now);
    void note_lost_link(const std::string& adapter, int port);
    // A snapshot has been made of the answers.
    void end_look();

    [[nodiscard]] const Entry* find(const Job::Key& key) const;
    // Why a read has no answer, if so. The detail follows "reading SUBJECT".
    [[nodiscard]] Fault why_missing(const Entry& entry) const;
    [[nodiscard]] size_t count(State state) const;
    [[nodiscard]] const std::set<Job::Key>& in_workers() const { return in_workers_; }
    [[nodiscard]] bool has_expired_answer(Time now) const;
    [[nodiscard]] bool has_overdue_read(Time now) const;
    // When age() has work next.
    [[nodiscard]] Time next_due(Time now) const;

private:
    void queue(Entry& entry);

    std::map<Job::Key, Entry> entries_;
    std::deque<Job::Key> queue_;
    std::set<Job::Key> in_workers_;
    size_t most_workers_;
    // Less than that for the rest of a look in which a worker could not be had.
    size_t room_;
    // Set if it is for lack of workers that reads are still queued.
    Fault shortage_;
};
