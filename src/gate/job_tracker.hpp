// This module keeps the last answer to each job, and tracks the jobs that are running.
//
// A job never runs twice at once, so a stuck adapter occupies only one worker. An answer stays valid until the next
// answer arrives or is overdue. It may therefore be old, and the gate checks its age before it opens.
//
// To "ask" a job is to queue it for a worker.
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

    // Replaces the list of jobs, and asks the jobs that are new or have changed.
    void set_jobs(std::vector<Job> jobs, Time now);
    // A job that is already running is asked again after it answers.
    void ask_all(Time now);
    // Discards all answers, including those of running jobs, and asks every job again.
    void start_over(Time now);
    // Notes that ib-ready got no processor time. For a while, a slow read is then not blamed on the adapter.
    void note_starvation(Time now);
    // Passes the queued jobs to `start` in order, until `start` returns a fault.
    void start_asked(const std::function<Fault(const Job&)>& start, Time now);
    // Returns false if the answer is out of date and was discarded.
    bool finish(const Job::Key& key, Answer answer, Time now);

    // Returns the valid answer, or else a fault for failed_query(). A job that was never asked has neither.
    [[nodiscard]] Result<const Finished*> result(const Job::Key& key, Time now) const;
    [[nodiscard]] bool is_busy() const { return !running_.empty() || !waiting_.empty(); }
    // Whether the verdict should wait, because a job is queued or a running job is not known to be slow.
    [[nodiscard]] bool expects_quick_answer(Time now) const;
    [[nodiscard]] bool has_stalled_read(Time now) const;
    [[nodiscard]] Time next_stall(Time now) const;
    // Returns a fault for a while after note_starvation().
    [[nodiscard]] Fault starvation_fault(Time now) const;

private:
    struct Entry {
        Job job;
        std::optional<Finished> last{};
        // This is `forever` while the job is neither queued nor running.
        Time asked_at = forever;
        bool ask_again = false;

        [[nodiscard]] Duration last_took() const { return last ? last->took : 0s; }
        [[nodiscard]] Time stalls_at() const;
    };

    struct Running {
        Time started{};
        // The device has changed or gone since the read began, so the answer will be discarded.
        bool outdated = false;
    };

    void ask(Entry& entry, Time now);
    void forget(Entry& entry);
    [[nodiscard]] Fault blame(const Entry& entry, Time now) const;

    std::map<Job::Key, Entry> entries_;
    std::map<Job::Key, Running> running_;
    // The queued jobs. `no_worker_` says why they have no worker yet.
    std::deque<Job::Key> waiting_;
    Fault no_worker_;
    Time starved_until_{};
};

} // namespace ib_ready
