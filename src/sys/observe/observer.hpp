// Looks at the host, again whenever there is cause, and hands over snapshots. It never blocks.
#pragma once

#include "sys/local/run_record.hpp"
#include "sys/observe/fabric_prober.hpp"
#include "sys/observe/hints.hpp"
#include "sys/observe/readings.hpp"
#include "sys/observe/verbs_listener.hpp"

namespace ibready {

struct ObserverOptions {
    Extras extras;
    // Look again on verbs, inotify and rtnetlink events. Without it no RDMA handle outlives a look.
    bool events = false;
    // The time between looks, and the same while verbs events cover every port.
    Duration period = forever;
    Duration period_with_events = forever;
    // Fabric passes older than this are asked again at the next look.
    Duration fabric_max_age = forever;
    Duration fabric_spread{};
    FabricOptions fabric;
};

class Observer {
public:
    using OnSnapshot = std::function<void(const Snapshot&)>;

    // The first look starts when the loop runs.
    Observer(Loop& loop, Tree& tree, const Settings& settings, RunRecord& record, ObserverOptions options,
             OnSnapshot on_snapshot);

    // No later than then.
    void look_at(Time when);
    // What is known now, with whatever has not answered as stalled.
    Snapshot snapshot();
    bool confirm_fabric(Time since) { return !fabric_ || fabric_->confirm_since(since); }

private:
    // Then no hardware is touched, so that InfiniBand=off rescues a host from stuck firmware too.
    [[nodiscard]] bool is_off() const { return settings_.infiniband == Expectation::off && !options_.extras.status; }
    void look();
    void rescan();
    void find_vpd(const std::string& address);
    void assign();
    void on_answer(const Job& job, Answer answer, Duration took);
    void on_port_event(const PortEvent& event);
    void on_quiet();
    void prepare_next_look();

    Loop& loop_;
    Tree& tree_;
    const Settings& settings_;
    RunRecord& record_;
    ObserverOptions options_;
    OnSnapshot on_snapshot_;

    Snapshot inventory_;
    std::vector<Port> seen_;
    Time scanned_at_ = forever;
    bool inventory_stale_ = true;
    bool rescanned_ = false;
    Readings readings_;

    bool looking_ = false;
    bool ports_unread_ = false;
    bool vpd_arrived_ = false;
    bool event_waits_ = false;
    // Something has happened that makes the running look doubtful.
    bool overtaken_ = false;
    Time link_lost_at_{};
    unsigned repeats_ = 0;
    Time next_look_ = forever;

    Timer timer_;
    WorkerPool pool_;
    std::optional<Hints> hints_;
    std::optional<VerbsListener> listener_;
    std::optional<FabricProber> fabric_;
};

} // namespace ibready
