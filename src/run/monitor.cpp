#include "run/monitor.hpp"

#include "report/change_log.hpp"
#include "run/live_watch.hpp"

#include <csignal>

namespace ib_ready {

namespace {

// The monitor runs beside jobs, so it repeats the test of Verbs= only this often.
constexpr Duration verbs_period = 10min;

class Monitor {
public:
    explicit Monitor(Session& session) : session_(session) {}

    // Returns on a signal, or when the settings have to be read again.
    void watch_by_present_settings() {
        settings_ = session_.load_settings();
        settings_.settle = 0s;
        if (gate_ && settings_.error.empty())
            session_.logger.log(Severity::info, "settings reloaded");
        session_.logger.log_trouble("settings", settings_.error, Severity::error);
        session_.logger.log_trouble("skipped", describe_skipped(settings_), Severity::notice);
        has_sent_ready_ = false;

        // The fabric is asked again each Interval=, and no sooner.
        gate_.emplace(settings_, Terms{.fabric_pass_life = forever});
        const Plan plan{.detail_request = {.rate = true, .link_errors = true},
                        .period = settings_.interval,
                        .events = settings_.events,
                        .fabric = {.spread = std::min<Duration>(1s, settings_.interval), .verbs_period = verbs_period}};
        watch_host(session_, settings_, plan, [this](const Snapshot& snapshot) { return on_snapshot(snapshot); });
    }

private:
    std::optional<Demand> on_snapshot(const Snapshot& snapshot) {
        if (session_.settings_are_stale())
            return std::nullopt;
        for (const LogEntry& entry : changes_.changes(snapshot, time_since_start()))
            session_.logger.log(entry);
        const Gate::Step step = gate_->step(snapshot, time_since_start());
        if (snapshot.complete && step.accepted)
            report(snapshot, gate_->assessment());
        return Demand{.look_at = step.demand.look_at,
                      .confirm = {.every = std::max(FabricSchedule::confirmation_period, settings_.interval)}};
    }

    void report(const Snapshot& snapshot, const Assessment& assessment) {
        if (auto entry = changes_.verdict(assessment, time_since_start())) {
            entry->severity = assessment.passes() ? Severity::info : Severity::warning;
            session_.logger.log(*entry);
        }
        const std::string line =
            assessment.line() + (assessment.settings_error.empty() ? "" : "; the settings are invalid");
        if (!assessment.cause.fault.awaited) {
            // The journal is rate-limited, but the Slurm unit and the JSON get every verdict, since programs act on
            // them.
            const bool is_new = std::exchange(last_verdict_, line) != line;
            if (has_health_check_changed() || is_new)
                wake_slurm_unit();
            if (is_new && session_.options.format == Format::json)
                session_.print_verdict(snapshot, assessment);
            session_.write_metrics(settings_, snapshot, assessment);
        }
        // Here READY=1 says that the monitor runs, whatever the verdict.
        if (!std::exchange(has_sent_ready_, true))
            session_.notifier.ready(line);
        session_.notifier.status(line);
    }

    // A health check may have seen a brief state that the monitor missed between two polls. Slurm would keep that state
    // unless the Slurm unit is woken.
    bool has_health_check_changed() try {
        const std::string verdict = session_.record.recall_text(health_file);
        return std::exchange(last_health_verdict_, verdict) != verdict;
    } catch (const NoResources&) {
        return false;
    }

    // ib-ready-slurm.service reads this FIFO. If that service is not running, the open fails, which is harmless.
    void wake_slurm_unit() const {
        if (session_.record.is_saved())
            std::ignore = write(Fd(open("/run/ib-ready-slurm/wake", O_WRONLY | O_NONBLOCK | O_CLOEXEC)).get(), "\n", 1);
    }

    Session& session_;
    Settings settings_;
    std::optional<Gate> gate_;
    ChangeLog changes_;
    std::string last_verdict_;
    std::string last_health_verdict_;
    bool has_sent_ready_ = false;
};

} // namespace

int run_monitor(Session& session) {
    bool ended = false;
    const auto end = [&] {
        ended = true;
        session.loop.stop();
    };
    const Signal terminate(session.loop, SIGTERM, end);
    const Signal interrupt(session.loop, SIGINT, end);
    const Signal reload(session.loop, SIGHUP, [&] {
        session.notifier.reloading();
        session.loop.stop();
    });
    session.loop.feed_watchdog();
    Monitor monitor(session);
    while (!ended)
        monitor.watch_by_present_settings();
    return exit_status::ok;
}

} // namespace ib_ready
