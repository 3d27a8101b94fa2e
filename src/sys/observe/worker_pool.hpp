// Runs jobs in one long-lived worker process, and adds workers only while a read is late.
#pragma once

#include "sys/process/child.hpp"
#include "sys/read/reader.hpp"

#include <deque>
#include <list>
#include <set>

namespace ibready {

// After this long a read no longer holds up the others.
inline constexpr Duration late_after = 200ms;
// After this long it is called stalled.
inline constexpr Duration stalled_after = 1s;

class WorkerPool {
public:
    using OnAnswer = std::function<void(const Job&, Answer, Duration took)>;

    // `on_quiet` runs whenever every job has been answered or is late, and when a late one has stalled.
    WorkerPool(Loop& loop, std::string stand_in, OnAnswer on_answer, Loop::Callback on_quiet);

    // Drops a job whose subject is still being read. Nothing runs before start().
    void add(Job job);
    void start() { dispatch(); }
    // Ends the idle workers, and with them their netlink sockets.
    void dismiss();

    // Whether a read of this subject has been running for `stalled_after`.
    [[nodiscard]] bool has_stalled(Job::Kind kind, const std::string& subject) const;
    [[nodiscard]] const std::set<std::pair<Job::Kind, std::string>>& open_jobs() const { return open_; }

private:
    struct Worker {
        std::optional<Child> child;
        std::optional<Job> job;
        Time started{};
    };

    Worker* idle_worker();
    void dispatch();
    void receive(Worker& worker, const std::optional<std::string>& message);

    Loop& loop_;
    std::string stand_in_;
    OnAnswer on_answer_;
    Loop::Callback on_quiet_;
    std::deque<Job> queue_;
    std::set<std::pair<Job::Kind, std::string>> open_;
    std::set<std::pair<Job::Kind, std::string>> retried_;
    std::list<Worker> workers_;
    Timer timer_;
};

} // namespace ibready
