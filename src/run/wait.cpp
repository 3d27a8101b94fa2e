#include "run/wait.hpp"

#include "gate/timing.hpp"
#include "report/change_log.hpp"
#include "run/boot_wait.hpp"
#include "run/check.hpp"
#include "run/live_watch.hpp"

#include <csignal>

namespace ib_ready {

namespace {

Settings adapted_to_mode(Settings settings, const ModeTraits& traits) {
    if (!traits.has_deadline) {
        // If the gate can never pass, the retry must not pass either. Otherwise it would restart the gate forever.
        if (settings.cannot_settle())
            settings.settle = forever;
        settings.timeout = forever;
    }
    // --check --retry ends when --check would pass.
    if (!settings.wait || !traits.gates_boot)
        settings.settle = 0s;
    settings.wait |= !traits.gates_boot;
    return settings;
}

Terms terms_of(const Settings& settings, const BootWait& boot) {
    const bool may_wait = settings.wait && settings.timeout > 0s;
    if (may_wait && !boot.has_given_up_before())
        return {.deadline = settings.timeout};
    Terms once{.deadline = settings.timeout > 0s ? std::min(settings.timeout, check_limit) : check_limit,
               .single_look = true,
               .deadline_if_passing = passing_check_limit};
    // A slow port that has passed the retry needs the time to pass here too. Otherwise the gate and the retry would
    // start each other forever.
    if (may_wait && boot.follows_passed_retry())
        once.deadline = settings.timeout;
    else if (may_wait)
        once.fails_unsettled = settings.settle > 0s && !boot.has_opened_before();
    return once;
}

// systemd shows the last status for as long as the unit stays active, also during a later outage.
std::string final_status(const Assessment& assessment, const ModeTraits& traits) {
    if (traits.is_retry)
        return assessment.line();
    return assessment.line() +
           "; this was at boot, or when this unit last started; for the present state, run ib-ready --status";
}

class Wait {
public:
    explicit Wait(Session& session)
        : session_(session), options_(session.options), traits_(session.traits), boot_(session),
          changes_(boot_.continues_earlier_wait()), ticker_(session.loop, [this] { show_awaited(); }),
          terminate_(session.loop, SIGTERM, [this] { die_of(SIGTERM); }),
          interrupt_(session.loop, SIGINT, [this] { die_of(SIGINT); }) {}

    int run() try {
        while (!status_)
            wait_by_present_settings();
        ticker_.set(forever);
        session_.logger.show_live("");
        print_outcome();
        return *status_;
    } catch (...) {
        boot_.record_failure();
        throw;
    }

private:
    // Returns with `status_` set, or when the settings have to be read again.
    void wait_by_present_settings() try {
        const Settings given = session_.load_settings();
        settings_ = adapted_to_mode(given, traits_);
        const bool is_reload = gate_.has_value();
        if (given.cannot_settle() && traits_.gates_boot)
            session_.warn(cannot_settle_text);
        session_.logger.log_trouble("settings", "");
        // If this run continues an earlier wait, that wait has already logged the skipped sections.
        if (is_reload || !boot_.continues_earlier_wait())
            session_.logger.log_trouble("skipped", describe_skipped(settings_), Severity::notice);

        terms_ = terms_of(settings_, boot_);
        // After a reload there must be time for one look, even if the new Timeout= has already expired.
        if (is_reload)
            terms_.deadline = std::max(terms_.deadline, time_since_start() + 1s);
        gate_.emplace(settings_, terms_);
        watch_host(session_, settings_, plan(), [this](const Snapshot& snapshot) { return on_snapshot(snapshot); });
    } catch (const UsageError& error) {
        if (!traits_.reloads || !options_.config.empty())
            throw;
        boot_.record_failure();
        session_.logger.log_trouble("settings", awaited_ = error.what());
        show_awaited();
        session_.loop.run_until(time_since_start() + retry_period);
    }

    [[nodiscard]] Plan plan() const {
        const Duration period = traits_.is_retry ? retry_period : wait_period;
        return {.detail_request = session_.detail_request(),
                .period = terms_.single_look ? forever : period,
                // Events need open verbs handles, which would block the driver restart that may end an outage.
                .events = !terms_.single_look && !traits_.is_retry && !boot_.continues_earlier_wait(),
                // The SM activates all nodes at once, so their queries are spread out.
                .fabric = {.spread = std::min<Duration>(1s, terms_.deadline / 20),
                           .deadline = terms_.deadline,
                           .tries = terms_.single_look ? 2U : 1U}};
    }

    std::optional<Demand> on_snapshot(const Snapshot& snapshot) {
        if (session_.settings_are_stale())
            return std::nullopt;
        const Gate::Step step = gate_->step(snapshot, time_since_start());
        const bool releases_boot =
            step.decision == Gate::Decision::open || (step.decision == Gate::Decision::give_up && !settings_.wait);
        // READY=1 is sent before anything is logged, because the boot is waiting.
        if (const int error = releases_boot ? session_.notifier.ready(final_status(gate_->assessment(), traits_)) : 0)
            session_.warn("cannot send READY=1: " + error_text(error));
        if (step.accepted)
            snapshot_ = snapshot;
        for (const LogEntry& entry : changes_.changes(snapshot, time_since_start()))
            session_.logger.log(entry);

        if (releases_boot)
            succeed();
        else if (step.decision == Gate::Decision::give_up)
            give_up();
        else if (step.accepted)
            report_progress();
        show_awaited();
        return status_ ? std::nullopt : std::optional(step.demand);
    }

    void succeed() {
        const Assessment& assessment = gate_->assessment();
        LogEntry entry = verdict_entry(assessment);
        if (!assessment.passes()) {
            entry.severity = Severity::warning;
            entry.message += "; going on, since Wait=no";
        }
        if (assessment.verdict == Verdict::ready) {
            boot_.record_success();
            if (boot_.continues_earlier_wait() && !traits_.is_retry)
                entry.message += "; the whole wait took " + format_timespan(boot_.waited());
        }
        session_.logger.log(entry);
        status_ = exit_status::ok;
    }

    void give_up() {
        const Assessment& assessment = gate_->assessment();
        LogEntry entry = verdict_entry(assessment);
        entry.kind = EntryKind::timeout;
        entry.severity = Severity::error;
        entry.message += format_text("; {}. Try: {}", how_the_wait_ended(), assessment.cause.fault.advice());
        session_.notifier.status(entry.message);
        session_.logger.log(entry);
        boot_.record_giving_up();
        status_ = assessment.status();
    }

    [[nodiscard]] std::string how_the_wait_ended() const {
        if (settings_.timeout == 0s)
            return "looked once";
        return boot_.has_given_up_before() ? "did not wait again, since the gate has already given up in this boot"
                                           : "timed out after " + format_timespan(settings_.timeout);
    }

    void report_progress() {
        const Assessment& assessment = gate_->assessment();
        awaited_ = assessment.line();
        if (const auto entry = changes_.verdict(assessment, time_since_start())) {
            session_.logger.log(*entry);
            // Without this write, the metrics file would still show the verdict from before the reboot.
            session_.write_metrics(settings_, snapshot_, assessment);
        }
    }

    // Shows what the wait is waiting for in the unit's status. A terminal also shows the remaining time.
    void show_awaited() {
        if (status_)
            return;
        session_.notifier.status(awaited_);
        if (!session_.logger.has_live_line())
            return;
        const Duration left = std::chrono::ceil<std::chrono::seconds>(
            std::clamp<Duration>(terms_.deadline - time_since_start(), 0s, 876000h));
        session_.logger.show_live((terms_.deadline == forever ? "waiting" : format_timespan(left) + " left") + ": " +
                                  awaited_);
        ticker_.set(time_since_start() + 500ms);
    }

    void print_outcome() {
        // Standard output may block, and a signal must end that.
        unblock_signal(SIGTERM);
        unblock_signal(SIGINT);
        CheckResult look{snapshot_, gate_->assessment()};
        // The gate may have opened before a slow spare port answered. Look again, so that the port is not shown as
        // stalled.
        const bool shows_ports = options_.format != Format::text || !settings_.textfile.empty();
        if (shows_ports && look.assessment.passes() && !snapshot_.complete)
            if (CheckResult whole =
                    look_once(session_, settings_, session_.detail_request(),
                              {.deadline = std::min(time_since_start() + passing_check_limit, terms_.deadline)});
                whole.assessment.passes())
                look = std::move(whole);
        session_.write_metrics(settings_, look.snapshot, look.assessment);
        const bool log_has_the_line =
            leads_to_journal(STDOUT_FILENO) || (isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0);
        if (options_.format != Format::text || !log_has_the_line)
            session_.print_verdict(look.snapshot, look.assessment);
    }

    // Ends the process by the signal itself. A shell loop then ends on Ctrl-C, and systemd sees a stop and not a
    // failure.
    [[noreturn]] void die_of(int number) {
        session_.warn("stopped by a signal while waiting: " + awaited_);
        session_.logger.show_live("");
        unblock_signal(number);
        kill(getpid(), number);
        _exit(exit_status::not_ready); // the caller had the signal ignored
    }

    Session& session_;
    const Options& options_;
    const ModeTraits& traits_;
    BootWait boot_;
    ChangeLog changes_;
    Settings settings_;
    Terms terms_;
    std::optional<Gate> gate_;
    // The snapshot on which the gate's assessment is based.
    Snapshot snapshot_;
    std::string awaited_ = "the first look at the ports";
    // The exit status, once the wait is over.
    std::optional<int> status_;
    Timer ticker_;
    Signal terminate_;
    Signal interrupt_;
};

} // namespace

int run_wait(Session& session) { return Wait(session).run(); }

} // namespace ib_ready
