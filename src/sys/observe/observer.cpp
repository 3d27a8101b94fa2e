#include "sys/observe/observer.hpp"

#include "core/judge/roles.hpp"
#include "sys/local/inventory.hpp"
#include "sys/local/pci.hpp"
#include "sys/observe/jobs.hpp"

namespace ibready {
namespace {

// A look that a verbs event starts may reuse an inventory this young, which halves its time.
constexpr Duration inventory_life = 900ms;
// Lets a burst of changes end, such as the several files of one port in a stand-in tree.
constexpr Duration hint_delay = 5ms;
// So that a host which never holds still gets a verdict all the same.
constexpr unsigned most_repeats = 3;

std::vector<std::string> counted_devices(const Snapshot& snapshot) {
    std::vector<std::string> devices;
    for (const Port& port : snapshot.ports)
        if (port.counted() && (devices.empty() || devices.back() != port.device))
            devices.push_back(port.device);
    return devices;
}

} // namespace

Observer::Observer(Loop& loop, Tree& tree, const Settings& settings, RunRecord& record, ObserverOptions options,
                   OnSnapshot on_snapshot)
    : loop_(loop), tree_(tree), settings_(settings), record_(record), options_(std::move(options)),
      on_snapshot_(std::move(on_snapshot)), timer_(loop,
                                                   [this] {
                                                       inventory_stale_ = true;
                                                       look();
                                                   }),
      pool_(
          loop, tree.stand_in(),
          [this](const Job& job, Answer answer, Duration took) { on_answer(job, std::move(answer), took); },
          [this] { on_quiet(); }) {
    look_at(0s);
    if (is_off())
        return;
    if (options_.events) {
        hints_.emplace(loop, tree, interface_needs(settings), [this] {
            inventory_stale_ = true;
            overtaken_ = true;
            look_at(now() + hint_delay);
        });
        if (tree.is_live())
            listener_.emplace(loop, [this](const PortEvent& event) { on_port_event(event); });
    }
    if (has_fabric_rules(settings))
        fabric_.emplace(loop, settings, options_.fabric, options_.fabric_spread, [this] {
            // With fresh port states, which may be a whole period old by now.
            look_at(now());
        });
}

void Observer::look_at(Time when) {
    next_look_ = std::min(next_look_, when);
    if (!looking_)
        timer_.set(next_look_);
}

void Observer::on_port_event(const PortEvent& event) {
    if (event.link_lost) {
        readings_.note_link_lost(inventory_, event.device, event.port);
        link_lost_at_ = now();
        overtaken_ = true;
    }
    if (event.port == 0)
        inventory_stale_ = true;
    if (looking_)
        event_waits_ = true;
    else
        look();
}

void Observer::assign() {
    const std::map<std::string, Vpd> known = record_.vpd();
    for (auto& [address, function] : inventory_.functions)
        if (known.contains(address))
            function.vpd = known.at(address);
    assign_roles(inventory_, settings_, seen_);
}

void Observer::rescan() {
    scanned_at_ = now();
    inventory_stale_ = false;
    rescanned_ = true;
    if (is_off())
        return;
    tree_.reopen();
    if (hints_)
        hints_->watch_devices();
    inventory_ = take_inventory(tree_, options_.extras.guids || options_.extras.status || selects_by_guid(settings_));
    readings_.keep_only(inventory_);
    seen_ = record_.seen();
    assign();
    if (hints_)
        hints_->watch_ports(inventory_);
    for (const std::string& address : vpd_worth_reading(inventory_))
        find_vpd(address);
}

// That a function has none needs no worker to find out, and the trip to one costs more than the read.
void Observer::find_vpd(const std::string& address) {
    const std::string& folder = inventory_.functions.at(address).folder;
    if (!lacks_vpd(tree_, folder)) {
        pool_.add({Job::Kind::vpd, address, "", folder});
        return;
    }
    record_.add_vpd(address, Vpd::ordinary);
    vpd_arrived_ = true;
}

// VPD comes first, since it decides which ports are read.
void Observer::look() {
    looking_ = ports_unread_ = true;
    overtaken_ = event_waits_ = false;
    next_look_ = forever;
    timer_.set(forever);
    if (inventory_stale_ || now() - scanned_at_ >= inventory_life)
        rescan();
    pool_.start();
}

void Observer::on_answer(const Job& job, Answer answer, Duration took) {
    if (job.kind == Job::Kind::vpd) {
        if (answer.vpd != Vpd::unread)
            record_.add_vpd(job.subject, answer.vpd);
        vpd_arrived_ = ports_unread_ = true;
        return;
    }
    if (answer.gone) {
        inventory_stale_ = true;
        overtaken_ = true;
    }
    // A late answer belongs to an earlier look, whose events have been forgotten.
    const bool outdated = link_lost_at_ > now() - took;
    overtaken_ |= outdated;
    // Two slow adapters would never have an answer at the same moment if theirs did not last.
    readings_.store(job, std::move(answer), took >= late_after && !outdated ? now() + stalled_after : Time());
}

void Observer::on_quiet() {
    if (std::exchange(vpd_arrived_, false))
        assign();
    if (std::exchange(ports_unread_, false)) {
        looking_ = true;
        timer_.set(forever);
        for (Job& job : port_and_interface_jobs(inventory_, settings_, options_.extras))
            pool_.add(std::move(job));
        pool_.start();
        return;
    }
    if (overtaken_ && repeats_++ < most_repeats) {
        look();
        return;
    }
    repeats_ = 0;
    looking_ = false;
    const Snapshot current = snapshot();
    on_snapshot_(current);
    if (rescanned_)
        record_.add_seen(current);
    if (!loop_.stopped())
        prepare_next_look();
}

void Observer::prepare_next_look() {
    if (listener_ && std::exchange(rescanned_, false))
        listener_->listen_on(counted_devices(inventory_));
    if (!options_.events || inventory_.ports.empty())
        pool_.dismiss();
    if (fabric_ && options_.fabric_max_age != forever)
        fabric_->confirm_since(now() - options_.fabric_max_age);
    if (event_waits_) {
        look();
        return;
    }
    const bool covered = listener_ && listener_->covers() && inventory_.pending.empty();
    const Duration period = covered ? options_.period_with_events : options_.period;
    // A look that takes longer than the period must not keep a processor busy.
    look_at(std::max(after(scanned_at_, period), after(now(), period / 4)));
}

Snapshot Observer::snapshot() {
    if (scanned_at_ == forever)
        rescan();
    Snapshot current = inventory_;
    readings_.apply(current, pool_);
    if (fabric_)
        fabric_->update(current);
    return current;
}

} // namespace ibready
