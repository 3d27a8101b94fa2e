// --monitor.
#include "rules/rule.hpp"
#include "run/session.hpp"

#include <csignal>

namespace {

class Monitor : public Policy {
public:
    explicit Monitor(Session& session) : session_(session) {}

    Setup set_up() override {
        Setup setup{.settings = session_.load_settings(), .follows_name = true, .follows_files = true};
        const Settings& settings = setup.settings;
        setup.settings.settle = 0s;
        setup.plan = {{.rate = true, .link_errors = true}, settings.events, settings.interval, settings.interval};
        setup.plan.fabric.spread = std::min<Duration>(1s, settings.interval);
        setup.plan.fabric.verbs_period = monitor_verbs_period;
        if (has_fabric_rules(settings))
            setup.fabric = session_.fabric_options(settings, 2, forever);
        if (std::exchange(has_settings_, true) && settings.error.empty())
            session_.logger.log(Severity::info, "settings reloaded");
        session_.logger.log_trouble("settings", settings.error, Severity::error);
        session_.logger.log_trouble("skipped", describe_skipped(settings), Severity::notice);
        announced_ = false;
        return setup;
    }

    Demand on_snapshot(const Snapshot& snapshot) override {
        for (const Entry& entry : changes_.changes(snapshot, now()))
            session_.logger.log(entry);
        if (snapshot.complete)
            report(snapshot, assess(snapshot, session_.settings()));
        return {.confirm = {.every = std::max(confirmation_period, session_.settings().interval)}};
    }

private:
    void report(const Snapshot& snapshot, const Assessment& assessment) {
        if (auto entry = changes_.verdict(assessment, now())) {
            entry->severity = assessment.passes() ? Severity::info : Severity::warning;
            session_.logger.log(*entry);
        }
        const std::string line =
            assessment.line() + (assessment.settings_error.empty() ? "" : "; the settings are bad");
        if (!assessment.cause.fault.awaited) {
            // Unlike the journal, these get every verdict: a program acts on them.
            if (std::exchange(last_verdict_, line) != line) {
                wake_slurm_unit();
                if (session_.options.format == Format::json)
                    session_.print_verdict(snapshot, assessment);
            }
            session_.write_metrics(session_.settings(), snapshot, assessment);
        }
        // Here READY=1 says that the monitor runs, whatever the verdict.
        announced_ = announced_ || session_.notifier.ready(line) != EINTR;
        session_.notifier.status(line);
    }

    // ib-ready-slurm.service reads this FIFO. Without a reader the open fails, and nothing is lost.
    void wake_slurm_unit() const {
        if (session_.record.is_saved())
            write_all(Fd(open("/run/ib-ready-slurm/wake", O_WRONLY | O_NONBLOCK | O_CLOEXEC)).get(), "\n");
    }

    Session& session_;
    ChangeLog changes_;
    std::string last_verdict_;
    bool has_settings_ = false;
    bool announced_ = false;
};

} // namespace

int run_monitor(Session& session) {
    const Signal reload(session.loop, SIGHUP, [&] {
        session.notifier.reloading();
        session.reload(now());
    });
    const Signal terminate(session.loop, SIGTERM, [&] { session.loop.stop(); });
    const Signal interrupt(session.loop, SIGINT, [&] { session.loop.stop(); });
    session.loop.feed_watchdog();
    Monitor monitor(session);
    session.run(monitor);
    return exit_status::ok;
}
