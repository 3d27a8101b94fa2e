// This module runs the child processes that test Verbs= and query the fabric. Each child does one round and ends, which
// closes its umad device.
#pragma once

#include "fabric/fabric.hpp"
#include "gate/fabric_schedule.hpp"
#include "os/timed_child.hpp"

namespace ib_ready {

class Rounds {
public:
    using OnFindings = std::function<void(uint64_t serial, FabricFindings)>;

    Rounds(Loop& loop, FabricOptions options, OnFindings on_findings)
        : loop_(loop), options_(std::move(options)), on_findings_(std::move(on_findings)) {}

    // Returns a fault if the round could not start.
    Fault start(const FabricSchedule::Round& round);
    // Returns the longest time that any child has been waiting for a processor.
    Duration starvation();

private:
    struct Running {
        std::unique_ptr<TimedChild> child;
        FabricFindings findings;
    };

    void finish(uint64_t serial, TimedChild::End end);

    Loop& loop_;
    FabricOptions options_;
    OnFindings on_findings_;
    std::map<uint64_t, Running> running_;
};

} // namespace ib_ready
