// The watch decides when to read the host, and when to have it judged.
//
// A look takes an inventory and asks every job. Events only make that happen sooner. What is known goes to the mode
// as a snapshot once the answers are in, or after `slow_after` without those that are not.
#pragma once

#include "gate/fabric_schedule.hpp"
#include "gate/job_tracker.hpp"

namespace ib_ready {

// How a mode wants the host watched.
struct Plan {
    DetailRequest detail_request{};
    // The time between looks.
    Duration period = forever;
    // Listen to the kernel's events as well. Without that, no RDMA handle outlives a look.
    bool events = false;
    FabricSchedule::Pace fabric{};
};

// The mode's reply to a snapshot. It holds until the next one.
struct Demand {
    // A look is due then, unless one has been made since.
    Time look_at = forever;
    // A snapshot is due then, however little is known.
    Time snapshot_at = forever;
    FabricSchedule::Confirmation confirm{};
};

// From verbs. Port 0 stands for the whole device, and calls for a new look.
struct PortEvent {
    std::string adapter;
    int port = 0;
    bool link_lost = false;
};
IB_WIRE_FIELDS(PortEvent, adapter, port, link_lost)

struct Inventory {
    Snapshot hardware;
    // The ports that were counted earlier in this boot.
    std::vector<Port> seen{};
};

// All that a Watch needs from outside. The real one is in run/live_watch.cpp, and the tests simulate others.
class System {
public:
    virtual ~System() = default;

    virtual Time now() = 0;
    virtual void set_timer(Time when) = 0;
    virtual Inventory scan() = 0;
    // Each returns why it could not start. Otherwise the Watch gets the answer later.
    virtual Fault start_read(const Job& job) = 0;
    virtual Fault start_round(const FabricSchedule::Round& round) = 0;
    // The longest that a child process with work to do has now been waiting for a processor.
    virtual Duration starvation() = 0;
    // Returns nothing if the mode wants no more snapshots.
    virtual std::optional<Demand> on_snapshot(Snapshot snapshot) = 0;
    virtual void debug(const std::string& note) = 0;
};

class Watch {
public:
    // The first on_timer() makes the first look.
    Watch(const Settings& settings, const Plan& plan, System& system)
        : settings_(settings), plan_(plan), system_(system), fabric_(settings, plan.fabric) {}

    void on_timer();
    void on_port_event(const PortEvent& event);
    // A device or an interface may have come, gone or changed.
    void on_host_change();
    void on_answer(const Job::Key& key, Answer answer);
    void on_findings(uint64_t round, FabricFindings findings);

private:
    // The link losses that verbs events have reported of one port.
    struct Drops {
        unsigned count = 0;
        Time latest{};
    };

    void update();
    void look_by(Time when, std::string_view cause);
    void look(Time now);
    void plan_reads(Time now);
    bool hand_over(Time now);
    Snapshot snapshot(Time now);
    void fill_in(Port& port, Time now) const;

    const Settings& settings_;
    Plan plan_;
    System& system_;
    Inventory inventory_;
    JobTracker jobs_;
    FabricSchedule fabric_;
    // By port id.
    std::map<std::string, Drops> drops_;

    Time looked_at_{};
    Time next_look_{};
    std::string_view cause_of_look_ = "the start";
    // Something has been asked or answered since the last snapshot.
    bool has_news_ = false;
    Time snapshot_at_ = forever;
    Time timer_due_ = forever;
};

} // namespace ib_ready
