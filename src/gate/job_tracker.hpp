// This module keeps the last answer to each job, and tracks the jobs that are running.
//
// A job is never read twice at once, so a stuck adapter holds one worker. An answer stands until the next one comes or
// is overdue. It may therefore be old, and the gate looks at its age before it opens.
#pragma once

#include "gate/jobs.hpp"

#include <deque>
#include <functional>

namespace ib_ready {

class JobTracker {
public:
    struct Finished {
        Answer answer{};
        Time started{};
        Duration took{};
    };

    // Forgets all other jobs, and asks those that are new or have changed.
    void set_jobs(std::vector<Job> jobs, Time now);
    // A job that is being read is asked again when it answers.
    void ask_all(Time now);
    // Drops every answer, also those on their way, and asks anew.
    void start_over(Time now);
    // ib-ready has lacked a processor, so the reads of this time say nothing about the adapters.
    void note_starvation(Time now);
    // Offers the jobs that were asked to `start`, in their order, until it says why it can take no more.
    void start_asked(const std::function<Fault(const Job&)>& start, Time now);
    // Returns whether the answer is believed.
    bool finish(const Job::Key& key, Answer answer, Time now);

    // The valid answer, or else a fault for failed_query(). A job that was never asked has neither.
    [[nodiscard]] Result<const Finished*> result(const Job::Key& key, Time now) const;
    [[nodiscard]] bool is_busy() const { return !running_.empty() || !waiting_.empty(); }
    // Whether an answer is owed that a verdict should wait for, since it is not known to be slow.
    [[nodiscard]] bool expects_quick_answer(Time now) const;
    [[nodiscard]] bool has_stalled_read(Time now) const;
    [[nodiscard]] Time next_stall(Time now) const;
    // Set for a while after note_starvation().
    [[nodiscard]] Fault starvation(Time now) const;

private:
    struct Entry {
        Job job;
        std::optional<Finished> last{};
        // `forever` while no answer is owed.
        Time asked_at = forever;
        bool ask_again = false;

        [[nodiscard]] Duration last_took() const { return last ? last->took : 0s; }
        [[nodiscard]] Time stalls_at() const;
    };

    struct Running {
        Time started{};
        // The device has changed or gone since, so the answer will be dropped.
        bool outdated = false;
    };

    void ask(Entry& entry, Time now);
    void forget(Entry& entry);
    [[nodiscard]] Fault blame(const Entry& entry, Time now) const;

    std::map<Job::Key, Entry> entries_;
    std::map<Job::Key, Running> running_;
    // The jobs for which there has been no worker yet, and why.
    std::deque<Job::Key> waiting_;
    Fault no_worker_;
    Time starved_until_{};
};

} // namespace ib_ready
