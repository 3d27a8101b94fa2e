#include "run/live_watch.hpp"

#include "host/host_events.hpp"
#include "host/job_runner.hpp"
#include "host/rounds.hpp"
#include "host/verbs_listener.hpp"
#include "host/workers.hpp"
#include "rules/counter_limit.hpp"

#include <sys/random.h>

namespace ib_ready {

namespace {

// Nodes boot together from one image, so the time and the PID would give them all the same seed. std::random_device is
// not used, because it can block early in a boot.
uint32_t jitter_seed(const HostIdentity& host) {
    uint32_t seed = 0;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) < 0)
        seed = static_cast<uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    return seed ^ static_cast<uint32_t>(std::hash<std::string>()(host.short_name));
}

class LiveWatch : public System {
public:
    LiveWatch(Session& session, const Settings& settings, const Plan& plan, const FabricOptions& fabric,
              OnSnapshot on_snapshot)
        : session_(session), settings_(settings), plan_(plan), on_snapshot_(std::move(on_snapshot)),
          watch_(settings, plan, *this), timer_(session.loop, [this] { watch_.on_timer(); }),
          workers_(
              session.loop,
              [this](const Channel& channel) {
                  serve_jobs(channel, session_.options.sysfs_root, settings_, plan_.detail_request);
              },
              [this](const Job::Key& key, Answer answer) { watch_.on_answer(key, std::move(answer)); }),
          rounds_(session.loop, fabric, [this](uint64_t serial, FabricFindings findings) {
              watch_.on_findings(serial, std::move(findings));
          }) {
        if (plan.events && session.tree.is_live()) {
            host_events_.emplace(session.loop, !interfaces_in(settings).empty(), [this] { watch_.on_host_change(); });
            listener_.emplace(session.loop, [this](const PortEvent& event) { watch_.on_port_event(event); });
        }
        timer_.set(0s);
    }

    Time now() override { return time_since_start(); }
    void set_timer(Time when) override { timer_.set(when); }
    Fault start_read(const Job& job) override { return workers_.start(job); }
    Fault start_round(const FabricSchedule::Round& round) override { return rounds_.start(round); }
    Duration starvation() override { return std::max(workers_.starvation(), rounds_.starvation()); }
    void debug(const std::string& note) override { session_.logger.log(Severity::debug, note); }

    Inventory take_inventory() override try {
        if (settings_.infiniband == Expectation::off && !plan_.detail_request.status)
            return {{.has_no_inventory = true}};
        session_.tree.reopen();
        if (host_events_)
            host_events_->watch_device_nodes();
        Inventory inventory{list_hardware(session_.tree, settings_), session_.record.seen()};
        inventory.hardware.record_fault = session_.record.fault();
        session_.record.recall_vpd(inventory.hardware);
        return inventory;
    } catch (const NoResources& error) {
        return {{.inventory_fault = {Reason::no_resources, error.what()}, .has_no_inventory = true}};
    }

    std::optional<Demand> on_snapshot(Snapshot snapshot) override {
        const bool has_track_records = add_track_records(snapshot);
        add_link_history(snapshot);
        // The mode gets the snapshot before the records are saved, because the boot may be waiting.
        const std::optional<Demand> demand = on_snapshot_(snapshot);
        if (!demand)
            session_.loop.stop();
        if (!plan_.events || snapshot.ports.empty())
            workers_.dismiss_idle();
        try {
            if (!snapshot.inventory_fault && !snapshot.record_fault)
                session_.record.remember(snapshot);
            if (has_track_records)
                session_.worked.save(snapshot, settings_, !demand);
            if (listener_ && demand)
                listener_->follow(snapshot);
        } catch (const NoResources& error) {
            // The next look tries again.
            debug(error.what());
        }
        session_.logger.log_trouble("record", session_.record.trouble());
        session_.logger.log_trouble("stored record", session_.worked.trouble());
        return demand;
    }

private:
    // Returns whether the track records were added. An incomplete inventory must not be compared with the record.
    bool add_track_records(Snapshot& snapshot) try {
        if (snapshot.inventory_fault || snapshot.has_no_inventory)
            return false;
        session_.worked.apply(snapshot, settings_);
        return true;
    } catch (const NoResources& error) {
        snapshot.record_fault = {Reason::no_resources, error.what()};
        return false;
    }

    void add_link_history(Snapshot& snapshot) try {
        if (!has_counter_rules(settings_, true))
            return;
        if (!snapshot.record_fault)
            session_.record.follow_links(snapshot);
        session_.logger.log_trouble("saturated", saturated_counters(settings_, snapshot));
        if (!session_.tree.is_live() && has_counter_rules(settings_, false))
            session_.logger.log_trouble(
                "history", "under --sysfs-root, link losses and errors count only from the start of this run");
    } catch (const NoResources& error) {
        snapshot.record_fault = {Reason::no_resources, error.what()};
    }

    Session& session_;
    const Settings& settings_;
    Plan plan_;
    OnSnapshot on_snapshot_;
    Watch watch_;
    Timer timer_;
    Workers workers_;
    Rounds rounds_;
    std::optional<HostEvents> host_events_;
    std::optional<VerbsListener> listener_;
};

} // namespace

void watch_host(Session& session, const Settings& settings, Plan plan, const OnSnapshot& on_snapshot) {
    FabricOptions fabric{.sysfs_root = session.options.sysfs_root};
    if (has_fabric_rules(settings))
        fabric = session.fabric_options(settings, plan.fabric.tries, plan.fabric.deadline);
    // InfiniBand=off accesses no hardware, so that it also rescues a host with stuck firmware.
    const bool is_off = settings.infiniband == Expectation::off;
    plan.events &= !is_off;
    plan.fabric.deadline = is_off ? Time() : fabric.deadline;
    plan.fabric.seed = jitter_seed(settings.host);

    const LiveWatch watch(session, settings, plan, fabric, on_snapshot);
    session.loop.run();
}

} // namespace ib_ready
