#include "run/session.hpp"

#include "rules/counter_limit.hpp"

#include <sys/random.h>

// Nodes boot in step, from one image, so neither the clock nor the process number tells them apart.
// std::random_device could block this early in a boot.
static uint32_t jitter_seed(const HostIdentity& host) {
    uint32_t seed = 0;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) < 0)
        seed = static_cast<uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    return seed ^ static_cast<uint32_t>(std::hash<std::string>()(host.short_name));
}

// Only a wait and the monitor write the journal: under --check --retry, each unit that is held would repeat it. Nor
// is it the place for the log of another tree, unless a unit was written to keep that.
static Logger::Style log_style(const Options& options) {
    const bool is_service = options.mode == Mode::wait || options.mode == Mode::monitor;
    return {options.quiet, options.debug, is_service && (options.sysfs_root.empty() || leads_to_journal(STDERR_FILENO)),
            is_service || options.retry || options.debug, options.mode == Mode::wait};
}

static Plan completed(Policy::Setup& setup) {
    // Then no hardware is touched, so that InfiniBand=off rescues a host from stuck firmware too.
    setup.plan.events &= setup.settings.infiniband != Expectation::off;
    setup.plan.most_workers = Workers::most();
    setup.plan.fabric.deadline = setup.settings.infiniband == Expectation::off ? Time() : setup.fabric.deadline;
    setup.plan.fabric.seed = jitter_seed(setup.settings.host);
    return setup.plan;
}

static Options with_settings_of_dump(Options options) {
    if (options.config.empty() && !options.sysfs_root.empty() &&
        Tree(options.sysfs_root, Tree::Reads::never_block).is_dump()) {
        if (options.host || options.product)
            throw UsageError(
                "ib-ready: a dump has only its own host's sections, so --host and --product need --config");
        options.config = options.sysfs_root + "/" + dump::settings;
    }
    return options;
}

Session::Session(Options given)
    : options(with_settings_of_dump(std::move(given))), tree(options.sysfs_root, Tree::Reads::never_block),
      record(tree), host(host_identity(tree)), logger(log_style(options)),
      metrics(loop, logger, options.mode == Mode::monitor), reload_(loop, [this] { set_up(); }) {
    // A mistyped root would otherwise pass as a host without InfiniBand.
    if (!tree.is_live() && access((options.sysfs_root + "/.").c_str(), F_OK) < 0)
        throw UsageError("ib-ready: --sysfs-root=" + printable(options.sysfs_root) + ": " + error_text(errno));
    if (!tree.is_live() && tree.access_error("class") == ENOENT && tree.access_error("bus") == ENOENT)
        warn(options.sysfs_root + " has neither class/ nor bus/; is it really a sysfs tree?");
    host = {host_name(), options.product.value_or(host.product)};
    for (const std::string& sentence : flags_without_effect(options))
        warn(sentence);
}

Session::Watch::Watch(Session& session, Policy::Setup given)
    : setup(std::move(given)), cycle(setup.settings, completed(setup), now()),
      workers(session.loop, setup.settings, setup.plan.details, setup.fabric,
              [&session](Event event) { session.step(std::move(event)); }),
      timer(session.loop, [&session, this] { session.step(workers.survey()); }) {
    if (setup.plan.events)
        hints.emplace(session.loop, session.tree, interfaces_in(setup.settings),
                      [&session] { session.step(event::HostChanged{}); });
    if (setup.plan.events && session.tree.is_live())
        listener.emplace(session.loop, [&session](Event event) { session.step(std::move(event)); });
}

std::string Session::host_name() const {
    return options.host.value_or(tree.is_dump() ? tree.text(dump::host) : short_host_name());
}

void Session::run(Policy& policy) {
    policy_ = &policy;
    set_up();
    loop.run();
    watch_.reset();
    reload_.set(forever);
}

void Session::reload(Time when, std::string why) {
    reload_reason_ = std::move(why);
    reload_.set(when);
}

// Nothing is replaced until the new settings have proved good.
void Session::set_up() try {
    if (!reload_reason_.empty())
        logger.log(Severity::info, std::exchange(reload_reason_, "") + "; reading the settings again");
    host.short_name = host_name();
    settings_stamp_ = options.retry || options.mode == Mode::monitor ? settings_stamp(options) : "";
    Policy::Setup setup = policy_->set_up();
    setup.fabric.sysfs_root = options.sysfs_root;
    watch_.emplace(*this, std::move(setup));

    step(Demand{.snapshot_at = watch_->setup.deadline});
} catch (const UsageError& error) {
    policy_->on_bad_settings(error);
}

// One event may lead to more: an inventory, a job that cannot start, the policy's demand.
void Session::step(Event event) {
    std::deque<Event> events;
    for (events.push_back(std::move(event)); !events.empty() && !loop.stopped(); events.pop_front()) {
        Actions actions = watch_->cycle.step(std::move(events.front()), now());
        for (const std::string& note : actions.notes)
            logger.log(Severity::debug, note);
        if (const auto demand = actions.snapshot ? hand_over(*actions.snapshot) : std::nullopt)
            events.emplace_back(*demand);
        if (loop.stopped())
            return;
        if (actions.scan)
            events.emplace_back(scan());
        for (const Job& job : actions.jobs)
            if (const Fault failure = watch_->workers.start(job, actions.avoid_netlink))
                events.emplace_back(event::Answered{job.key, {failure}});
        for (const FabricSchedule::Round& round : actions.rounds)
            if (const Fault failure = watch_->workers.start(round))
                events.emplace_back(event::FabricAnswered{round.serial, {.obstacle = failure}});
        watch_->timer.set(actions.wake_at);
    }
}

event::Scanned Session::scan() try {
    if (settings().infiniband == Expectation::off && !watch_->setup.plan.details.status)
        return {};
    tree.reopen();
    if (watch_->hints)
        watch_->hints->watch_devices();
    event::Scanned scanned{take_inventory(tree), record.seen()};
    scanned.inventory.record_fault = record.fault();
    record.recall_vpd(scanned.inventory);
    if (watch_->hints)
        watch_->hints->watch_ports(scanned.inventory);
    return scanned;
} catch (const NoResources& error) {
    return {{.scan_fault = {Reason::no_resources, error.what()}}, {}};
}

void Session::follow_links(Snapshot& snapshot) try {
    if (!has_counter_rules(settings()))
        return;
    if (!snapshot.record_fault)
        record.follow_links(snapshot);
    logger.log_trouble("saturated", saturated_counters(settings(), snapshot));
    if (!tree.is_live())
        logger.log_trouble("history",
                           "under --sysfs-root, link losses and errors count only from the start of this run");
} catch (const NoResources& error) {
    snapshot.record_fault = {Reason::no_resources, error.what()};
}

std::optional<Demand> Session::hand_over(Snapshot& snapshot) {
    const Policy::Setup& setup = watch_->setup;
    const bool renamed = setup.follows_name && host_name() != host.short_name;
    if (renamed || (setup.follows_files && settings_stamp(options) != settings_stamp_)) {
        reload(now(), renamed ? "the host is now called " + host_name() : "a settings file has changed");
        return std::nullopt;
    }
    follow_links(snapshot);
    // Before all else: the boot may be waiting.
    const Demand demand = policy_->on_snapshot(snapshot);
    if (!setup.plan.events || snapshot.ports.empty())
        watch_->workers.dismiss();
    try {
        if (!snapshot.scan_fault && !snapshot.record_fault && (record.is_saved() || !loop.stopped()))
            record.remember(snapshot);
        if (watch_->listener && !loop.stopped())
            watch_->listener->follow(snapshot);
    } catch (const NoResources& error) {
        // The next look tries again.
        logger.log(Severity::debug, error.what());
    }
    logger.log_trouble("record", record.trouble());
    return demand;
}

FabricOptions Session::fabric_options(const Settings& settings, unsigned tries, Time deadline) const {
    // A little early, so that a silence is reported as such.
    return {options.sysfs_root, load_mkey(settings), tries,
            deadline == forever ? forever : deadline - std::min<Duration>(deadline / 10, 100ms)};
}

int Session::print(const std::string& text) {
    const int error = options.quiet ? 0 : write_all(STDOUT_FILENO, text);
    if (error == 0 || error == EPIPE)
        return exit_status::ok;
    warn("cannot write to standard output: " + error_text(error));
    return exit_status::not_ready;
}

void Session::print_verdict(const Snapshot& snapshot, const Assessment& assessment) {
    const bool has_metrics = options.format == Format::prometheus;
    print(verdict_text(options.format, snapshot, assessment,
                       has_metrics ? record.boot_time(RunRecord::BootTime::wait) : std::nullopt));
}

void Session::write_metrics(const Settings& settings, const Snapshot& snapshot, const Assessment& assessment) {
    metrics.write(settings.textfile, settings.textfile.empty()
                                         ? ""
                                         : verdict_text(Format::prometheus, snapshot, assessment,
                                                        record.boot_time(RunRecord::BootTime::wait)));
}
