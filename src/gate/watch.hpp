// The watch decides when to read the host, and when to have it judged.
//
// A look takes an inventory and asks every job. An event only makes the next read happen sooner. The mode gets a
// snapshot when all answers have arrived, or after `slow_after` without the missing ones.
#pragma once

#include "gate/fabric_schedule.hpp"
#include "gate/job_tracker.hpp"

namespace ib_ready {

// A mode uses this to configure the watch.
struct Plan {
    DetailRequest detail_request{};
    // The time between looks.
    Duration period = forever;
    // If set, the watch also listens to kernel events. Otherwise all RDMA handles are closed after each look.
    bool events = false;
    FabricSchedule::Pace fabric{};
};

// The mode's reply to a snapshot. It applies until the next snapshot.
struct Demand {
    // The mode needs a look that starts at or after this time.
    Time look_at = forever;
    // The mode needs a snapshot at this time, even if answers are missing.
    Time snapshot_at = forever;
    FabricSchedule::Confirmation confirm{};
};

// An event from libibverbs. Port 0 means the whole device, and causes a new look.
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

// A Watch reaches the host only through this interface. LiveWatch in run/live_watch.cpp implements it, and the tests
// simulate it.
class System {
public:
    virtual ~System() = default;

    virtual Time now() = 0;
    virtual void set_timer(Time when) = 0;
    virtual Inventory take_inventory() = 0;
    // Each returns a fault if the work could not start. Otherwise the Watch gets the answer later.
    virtual Fault start_read(const Job& job) = 0;
    virtual Fault start_round(const FabricSchedule::Round& round) = 0;
    // Returns the longest time that any busy child process has been waiting for a processor.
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
    // Counts the verbs events that reported a lost link on one port.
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
    // The key is Port::id().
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
