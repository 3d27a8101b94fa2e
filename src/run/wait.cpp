// The wait, and --retry, which is a wait without a deadline that outlasts bad settings too.
#include "rules/rule.hpp"
#include "run/session.hpp"

#include <csignal>
#include <cstdlib>

namespace {

using BootTime = RunRecord::BootTime;

class Wait : public Policy {
public:
    explicit Wait(Session& session)
        : session_(session), options_(session.options),
          is_service_(options_.mode == Mode::wait &&
                      (std::getenv("NOTIFY_SOCKET") != nullptr || !session.tree.is_live())),
          earlier_start_(is_service_ && !session.record.boot_time(BootTime::wait)
                             ? session.record.boot_time(BootTime::failed_start)
                             : std::nullopt),
          changes_(earlier_start_.has_value()), ticker_(session.loop, [this] { show_awaited(); }),
          terminate_(session.loop, SIGTERM, [this] { die_of(SIGTERM); }),
          interrupt_(session.loop, SIGINT, [this] { die_of(SIGINT); }) {}

    int run() try {
        session_.run(*this);
        ticker_.set(forever);
        session_.logger.show_live("");
        Look look{snapshot_, gate_->assessment()};
        // The boot goes on. A port that was too slow to be waited for must not be shown as stalled.
        if (look.assessment.passes() && !snapshot_.complete &&
            (options_.format != Format::text || !settings_.textfile.empty()))
            if (Look whole = look_once(
                    session_, settings_, session_.details(),
                    {std::min(now() + straggler_limit, gate_->terms().deadline), true, Terms::Stalls::end_it});
                whole.assessment.passes())
                look = std::move(whole);
        session_.write_metrics(settings_, look.snapshot, look.assessment);
        // The log has already ended with the line.
        const bool logged =
            leads_to_journal(STDOUT_FILENO) || (isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0);
        if (options_.format != Format::text || !logged)
            Sink().attempt([&] {
                session_.print_verdict(look.snapshot, look.assessment);
                return 0;
            });
        return status_;
    } catch (...) {
        record_failure();
        throw;
    }

    Setup set_up() override {
        Settings settings = session_.load_settings();
        const bool cannot_settle = settings.cannot_settle();
        // What the gate can never pass, the retry must not pass, or it would start the gate again without end.
        if (options_.retry) {
            settings.settle = cannot_settle ? forever : settings.settle;
            settings.timeout = forever;
        }
        // --check --retry ends when --check would pass.
        settings.wait |= options_.mode == Mode::check;
        if (!settings.wait || options_.mode == Mode::check)
            settings.settle = 0s;
        else if (cannot_settle)
            session_.warn(cannot_settle_text);

        Terms terms{settings.timeout == 0s ? forever : settings.timeout, !settings.wait || settings.timeout == 0s};
        if (terms.single_look)
            terms.deadline = std::min(terms.deadline, look_limit);
        // New settings get time for a look, whatever their Timeout= is.
        const bool is_reload = gate_.has_value();
        if (is_reload)
            terms.deadline = std::max(terms.deadline, now() + 1s);

        Setup setup{settings, {session_.details()}, {}, terms.deadline, true, options_.retry};
        // Events need open verbs handles, which would block the driver restart that may end an outage.
        setup.plan.events = !options_.retry && !earlier_start_;
        if (!terms.single_look) {
            setup.plan.period = options_.retry ? retry_period : wait_period;
            setup.plan.period_with_events = wait_period_with_events;
        }
        // An SM's sweep activates all nodes at one stroke.
        setup.plan.fabric.spread = std::min<Duration>(1s, terms.deadline / 20);
        if (has_fabric_rules(settings))
            setup.fabric = session_.fabric_options(settings, terms.single_look ? 2 : 1, terms.deadline);
        gate_.emplace(settings_ = settings, terms);
        session_.logger.log_trouble("settings", "");
        // The gate that failed has named them.
        if (!earlier_start_ || is_reload)
            session_.logger.log_trouble("skipped", describe_skipped(settings), Severity::notice);
        return setup;
    }

    // A file that --config names may be a pipe, which would read as empty the second time.
    void on_bad_settings(const UsageError& error) override {
        if (!options_.retry || !options_.config.empty())
            throw error;
        record_failure();
        session_.logger.log_trouble("settings", awaited_ = error.what());
        show_awaited();
        session_.pause();
        session_.reload(now() + retry_period);
    }

    Demand on_snapshot(const Snapshot& snapshot) override {
        Gate::Step step = gate_->step(snapshot, now());
        const bool lets_go =
            step.decision == Gate::Decision::open || (step.decision == Gate::Decision::give_up && !settings_.wait);
        // Before all else: the boot is waiting.
        const int notify_error = lets_go ? session_.notifier.ready(gate_->assessment().line()) : 0;
        if (step.accepted)
            snapshot_ = snapshot;
        for (const Entry& entry : changes_.changes(snapshot, now()))
            session_.logger.log(entry);
        if (notify_error != 0)
            session_.logger.log_trouble("notify",
                                        "cannot send READY=1: " + (notify_error == EINTR ? "the notify socket is full"
                                                                                         : error_text(notify_error)));

        // A full socket is tried again after the next look, when the verdict may be another.
        if (notify_error == EINTR)
            step.demand = {now() + wait_period, step.demand.snapshot_at, {}, "a full notify socket"};
        if (lets_go && notify_error != EINTR)
            let_go();
        else if (lets_go ? now() >= gate_->terms().deadline : step.decision == Gate::Decision::give_up)
            give_up();
        else
            keep_waiting(step.accepted);
        return step.demand;
    }

private:
    void let_go() {
        const Assessment& assessment = gate_->assessment();
        Entry entry = verdict_entry(assessment);
        if (!assessment.passes()) {
            entry.severity = Severity::warning;
            entry.message += "; going on, since Wait=no";
        }
        // After a retry the gate runs once more, and only that ends the boot's wait.
        if (assessment.verdict == Verdict::ready && is_service_ && !options_.retry) {
            const Duration waited = now() + program_start() - earlier_start_.value_or(program_start());
            session_.record.add_boot_time(BootTime::wait, waited);
            if (earlier_start_)
                entry.message += "; the whole wait took " + format_timespan(waited);
        }
        session_.logger.log(entry);
        session_.loop.stop();
    }

    void give_up() {
        const Assessment& assessment = gate_->assessment();
        Entry entry = verdict_entry(assessment);
        entry.kind = EntryKind::timeout;
        entry.severity = Severity::error;
        entry.message +=
            settings_.timeout == 0s ? "; looked once" : "; timed out after " + format_timespan(settings_.timeout);
        entry.message += ". Try: ";
        entry.message +=
            assessment.passes() ? "find out why the notify socket is not read" : assessment.cause.fault.advice();
        session_.notifier.status(entry.message);
        session_.logger.log(entry);
        record_failure();
        status_ = std::max(assessment.status(), exit_status::not_ready);
        session_.loop.stop();
    }

    void keep_waiting(bool has_news) {
        const Assessment& assessment = gate_->assessment();
        if (has_news)
            awaited_ = assessment.line();
        show_awaited();
        if (const auto entry = has_news && !assessment.passes() ? changes_.verdict(assessment, now()) : std::nullopt) {
            session_.logger.log(*entry);
            // Or the file would go on saying what was true before the reboot.
            session_.write_metrics(settings_, snapshot_, assessment);
        }
    }

    void show_awaited() {
        session_.notifier.status(awaited_);
        if (!session_.logger.has_live_line())
            return;
        const Time deadline = gate_ ? gate_->terms().deadline : forever;
        const Duration left =
            std::chrono::ceil<std::chrono::seconds>(std::clamp<Duration>(deadline - now(), 0s, 876000h));
        session_.logger.show_live((deadline == forever ? "waiting" : format_timespan(left) + " left") + ": " +
                                  awaited_);
        ticker_.set(now() + 500ms);
    }

    void record_failure() {
        if (is_service_)
            session_.record.add_boot_time(BootTime::failed_start, program_start());
    }

    // So that a shell's loop ends on Ctrl-C, and systemd sees a stop rather than a failure.
    [[noreturn]] void die_of(int number) {
        session_.warn("stopped by a signal while waiting: " + awaited_);
        session_.logger.show_live("");
        unblock_signal(number);
        kill(getpid(), number);
        _exit(exit_status::not_ready); // the caller had it ignored
    }

    Session& session_;
    const Options& options_;
    // A wait that a person runs leaves no record, and goes by none.
    bool is_service_;
    // When this boot's wait began, if this process takes it over from a gate that has failed.
    std::optional<Duration> earlier_start_;
    ChangeLog changes_;
    Settings settings_;
    std::optional<Gate> gate_;
    // The one that the gate's assessment is of.
    Snapshot snapshot_;
    std::string awaited_ = "the first look at the ports";
    int status_ = exit_status::ok;
    Timer ticker_;
    Signal terminate_;
    Signal interrupt_;
};

} // namespace

int run_wait(Session& session) { return Wait(session).run(); }
