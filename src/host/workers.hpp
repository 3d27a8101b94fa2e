// The child processes that do the look cycle's jobs and fabric rounds.
#pragma once

#include "fabric/fabric.hpp"
#include "gate/look_cycle.hpp"
#include "os/child.hpp"

#include <list>

using OnEvent = std::function<void(Event)>;

class Workers {
public:
    Workers(Loop& loop, const Settings& settings, Details details, FabricOptions fabric, OnEvent on_event)
        : loop_(loop), settings_(settings), details_(std::move(details)), fabric_(std::move(fabric)),
          on_event_(std::move(on_event)) {}

    // Each takes a descriptor, and half of those are kept for all else.
    static size_t most();

    // In an idle worker, or else a new one. Each returns why it could not start, and then sends no event.
    Fault start(const Job& job, bool avoid_netlink);
    // In a child of its own, which holds umad only meanwhile.
    Fault start(const FabricSchedule::Round& round);
    // Ends the idle workers, and with them their netlink sockets.
    void dismiss() {
        workers_.remove_if([](const Worker& worker) { return !worker.job; });
    }
    // What those with a job are doing.
    event::Wake survey();

private:
    struct Worker {
        std::unique_ptr<Child> child;
        std::optional<Job::Key> job;
    };

    struct Asker {
        std::unique_ptr<Child> child;
        std::unique_ptr<Timer> silence;
        FabricFindings findings;
        // It has asked all that it could, or is stuck. Otherwise its end is a death.
        bool done = false;
    };

    Fault add();
    void receive(std::list<Worker>::iterator worker, const std::optional<std::string>& message);
    void finish(uint64_t serial);

    Loop& loop_;
    const Settings& settings_;
    Details details_;
    FabricOptions fabric_;
    OnEvent on_event_;
    std::list<Worker> workers_;
    std::map<uint64_t, Asker> askers_;
};

// A worker's life.
void serve_jobs(const Channel& channel, const std::string& sysfs_root, const Settings& settings,
                const Details& details);
