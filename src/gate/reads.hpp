// The reads that may block, from wanting one to believing its answer. Pure.
// - Every look reads every subject anew, but no second read of a subject starts while one runs.
// - An answer is believed until the subject is to be read again. A slow adapter's also stands while the next read
//   takes its usual time, or slow adapters would never all have an answer at the same moment.
#pragma once

#include "gate/timing.hpp"
#include "model/snapshot.hpp"

#include <deque>

struct PortJob {
    int number = 0;
    bool counted = true;
    // Reading a management function's counters floods the kernel log.
    bool may_read_counters = false;
    bool omni_path = false;
    // Those of the settings whose rules hold for it.
    std::vector<uint16_t> groups{};

    bool operator==(const PortJob&) const = default;
};
IB_WIRE_FIELDS(PortJob, number, counted, may_read_counters, omni_path, groups)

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
    // A read moves down this list, and skips to the end when its answer comes. While it is slow, more workers take on
    // the other reads. Once it is late, the look no longer waits for it.
    enum class State { queued, running, slow, late, stalled, answered };

    struct Result {
        Answer answer{};
        Time started{};
        Time finished{};
        // The ports that have lost their link since the read started.
        std::set<int> lost_links{};

        [[nodiscard]] bool is_overtaken(int port) const;
    };

    explicit Reads(size_t most_workers) : most_workers_(most_workers), room_(most_workers) {}

    void begin_look();
    // Queues those that this look has not read yet, and forgets all others of that kind.
    void want(Job::Kind kind, std::vector<Job> jobs, Time now);
    std::vector<Job> start_due(Time now);
    // Moves reads on to the later states. Returns a note for each that has become late or stalled.
    std::vector<std::string> age(Time now, const std::set<Job::Key>& asleep);
    // Says why the answer is set aside, or nothing.
    std::string finish(const Job::Key& key, Answer answer, Time now);
    void note_lost_link(const std::string& adapter, int port);
    void forget_answers();

    // Empty for a read that is not wanted.
    [[nodiscard]] std::optional<State> state_of(const Job::Key& key) const;
    // The answer that is believed, or why there is none. The detail of the fault follows "has a read that".
    [[nodiscard]] Read<const Result*> result(const Job::Key& key, Time now) const;
    // How many of the reads that workers have are in that state or an earlier one.
    [[nodiscard]] size_t count(State up_to = State::stalled) const;
    [[nodiscard]] bool has_expired_answer(Time now) const;
    [[nodiscard]] bool has_overdue_read(Time now) const;
    // When age() has work next.
    [[nodiscard]] Time next_due(Time now) const;

private:
    struct Entry {
        Job job;
        State state = State::queued;
        Time queued_at{};
        Result current{};
        std::optional<Result> last{};
        // A look has begun since the latest read did.
        bool due = false;
        // The subject may have changed or gone while `current` was being read.
        bool obsolete = false;
        bool failed_before = false;
        // Twice what a slow adapter has lately taken, and 0 for any other.
        Duration allowance{};

        [[nodiscard]] Duration stalls_after() const { return std::max(look_limit, allowance); }
        [[nodiscard]] bool is_overdue(Time now) const {
            return now - current.started >= std::max(overdue_after, allowance);
        }
    };

    void queue(Entry& entry, Time now);
    void forget(Entry& entry);
    void note_shortage(const Fault& why, Time now);

    std::map<Job::Key, Entry> entries_;
    std::deque<Job::Key> queue_;
    std::set<Job::Key> in_workers_;
    size_t most_workers_;
    // How many workers this look may use: all, unless one could not be started.
    size_t room_;
    // Set from when a read has to wait for a worker, until a look begins with none queued or running.
    Fault shortage_;
    Time shortage_since_{};
};
