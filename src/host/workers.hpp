// This module manages the worker processes. Each worker does one job at a time, and is then reused.
#pragma once

#include "gate/jobs.hpp"
#include "os/child.hpp"

#include <list>

namespace ib_ready {

class Workers {
public:
    using OnAnswer = std::function<void(const Job::Key&, Answer)>;

    Workers(Loop& loop, Child::Body body, OnAnswer on_answer)
        : loop_(loop), body_(std::move(body)), on_answer_(std::move(on_answer)) {}

    // Gives the job to an idle worker, or else to a new one. Returns a fault if no worker is available.
    Fault start(const Job& job);
    // Ends the idle workers, and with them their netlink sockets.
    void dismiss_idle() {
        workers_.remove_if([](const Worker& worker) { return !worker.job; });
    }
    // Returns the longest time that any busy worker has been waiting for a processor.
    Duration starvation();

private:
    struct Worker {
        std::unique_ptr<Child> child;
        std::optional<Job::Key> job;
    };

    Fault add();
    void receive(std::list<Worker>::iterator worker, const std::optional<std::string>& message);

    Loop& loop_;
    Child::Body body_;
    OnAnswer on_answer_;
    std::list<Worker> workers_;
};

} // namespace ib_ready
