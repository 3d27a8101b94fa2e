#include "app/fabric_access.hpp"
#include "app/modes/modes.hpp"
#include "app/narrator.hpp"
#include "app/sources.hpp"
#include "core/story/story.hpp"
#include "core/wait/gate.hpp"
#include "sys/local/host.hpp"
#include "sys/observe/observer.hpp"
#include "sys/report/journal.hpp"
#include "sys/report/notifier.hpp"

#include <csignal>
#include <cstdlib>

namespace ibready {
namespace {

// A wait that a person runs leaves no record, and goes by none.
bool is_service(const Context& context) {
    return context.options.mode == Mode::wait && (std::getenv("NOTIFY_SOCKET") != nullptr || !context.tree.is_live());
}

// When this boot's wait began, if this process takes it over from a gate that has failed.
std::optional<Duration> earlier_start(const Context& context) {
    return is_service(context) ? context.record.failed_wait() : std::nullopt;
}

bool cannot_settle(const Settings& settings) {
    return settings.wait && settings.settle > 0s && settings.settle >= settings.timeout;
}

Settings wait_settings(const Context& context) {
    Settings settings = load_settings(context.options, context.host);
    if (!context.options.retry)
        return settings;
    // What the gate can never pass, the retry must not pass, or it would start the gate again without end.
    if (cannot_settle(settings))
        settings.settle = forever;
    settings.timeout = forever;
    // --check --retry ends when --check would pass.
    if (context.options.mode == Mode::check) {
        settings.wait = true;
        settings.settle = 0s;
    }
    return settings;
}

ObserverOptions wait_observer_options(const Context& context, const Settings& settings, const Gate& gate) {
    ObserverOptions options;
    options.extras = context.extras();
    options.extras.link_errors = settings.settle > 0s;
    // Events need open verbs handles, which would block the driver restart that may end an outage.
    options.events = !context.options.retry && !earlier_start(context);
    // With room for the look itself, a change that raises no event is seen within 100 ms, or 1 s.
    options.period = context.options.retry ? 1s : 75ms;
    options.period_with_events = 900ms;
    if (has_fabric_rules(settings)) {
        options.fabric = fabric_options(context.tree, settings, gate.looks_once() ? 2 : 1, gate.deadline());
        // An SM's sweep activates all nodes at one stroke.
        options.fabric_spread = std::min<Duration>(1s, gate.deadline() / 20);
    }
    return options;
}

// So that a shell's loop ends on Ctrl-C, and systemd sees a stop rather than a failure.
void die_of(int number) {
    unblock_signal(number);
    kill(getpid(), number);
}

class Wait {
public:
    Wait(Context& context, Story& story, Time restarted)
        : context_(context), stamp_(context.options.retry ? settings_stamp(context.options) : ""),
          settings_(wait_settings(context)), narrator_(context), story_(story),
          gate_(
              settings_, [this](Time since) { return observer_.confirm_fabric(since); }, restarted),
          observer_(loop_, context.tree, settings_, context.record, wait_observer_options(context, settings_, gate_),
                    [this](const Snapshot& snapshot) { step(snapshot); }),
          deadline_(loop_, [this] { step(observer_.snapshot()); }), ticker_(loop_, [this] { show_awaited(); }),
          terminate_(loop_, SIGTERM, [this] { interrupt(SIGTERM); }),
          interrupt_(loop_, SIGINT, [this] { interrupt(SIGINT); }) {}

    // Empty if the settings must be read again.
    std::optional<int> run() {
        if (cannot_settle(settings_))
            narrator_.tell(Severity::warning, "Settle= is not shorter than Timeout=, so no port can pass");
        deadline_.set(gate_.deadline());
        loop_.run();
        narrator_.show_live("");
        if (signal_ != 0)
            die_of(signal_);
        if (signal_ != 0 || !status_)
            return status_;
        narrator_.tell_trouble(context_.write_metrics(settings_, snapshot_, gate_.assessment(), 500ms));
        // The story has already ended with the line.
        const bool told = leads_to_journal(STDOUT_FILENO) || (isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0);
        if (context_.options.format != Format::text || !told)
            Sink().attempt([&] {
                context_.print_verdict(snapshot_, gate_.assessment());
                return 0;
            });
        return status_;
    }

private:
    // Why the settings may be out of date, or nothing.
    [[nodiscard]] std::string news_of_settings() const {
        if (const std::string name = short_host_name(); name != settings_.host.short_name)
            return "the host is now called " + name;
        return context_.options.retry && settings_stamp(context_.options) != stamp_ ? "a settings file has changed"
                                                                                    : "";
    }

    void step(const Snapshot& snapshot) {
        if (const std::string news = news_of_settings(); !news.empty()) {
            narrator_.tell(Severity::info, news + "; reading the settings again");
            loop_.stop();
            return;
        }
        const Time moment = now();
        const Gate::Decision decision = gate_.step(snapshot, moment);
        const bool lets_go = decision == Gate::Decision::open || decision == Gate::Decision::release;
        // Before all else: the boot is waiting.
        const int notify_error = lets_go ? notifier_.ready(gate_.assessment().line()) : 0;
        if (gate_.accepted()) {
            snapshot_ = snapshot;
            for (const Entry& entry : story_.changes(snapshot, now()))
                narrator_.tell(entry);
        }
        if (notify_error != 0)
            narrator_.tell_trouble("cannot send READY=1: " +
                                   (notify_error == EINTR ? "the notify socket is full" : error_text(notify_error)));

        // A full socket is tried again after the next look, when the verdict may be another.
        if (lets_go && notify_error != EINTR)
            let_go(decision);
        else if (decision == Gate::Decision::give_up || moment >= gate_.deadline())
            give_up();
        else if (gate_.accepted())
            keep_waiting();
        else
            show_awaited();
    }

    void let_go(Gate::Decision decision) {
        Entry entry = verdict_entry(gate_.assessment());
        if (decision == Gate::Decision::release) {
            entry.severity = Severity::warning;
            entry.message += "; going on, since Wait=no";
        }
        // After a retry the gate runs once more, and only that ends the boot's wait.
        if (gate_.assessment().verdict == Verdict::ready && is_service(context_) && !context_.options.retry) {
            const std::optional<Duration> start = earlier_start(context_);
            const Duration waited = now() + program_start() - start.value_or(program_start());
            context_.record.add_boot_wait(waited);
            if (start)
                entry.message += "; the whole wait took " + format_timespan(waited);
        }
        narrator_.tell(entry);
        status_ = exit_status::ok;
        loop_.stop();
    }

    void give_up() {
        const Assessment& assessment = gate_.assessment();
        Entry entry = verdict_entry(assessment);
        entry.event = Event::timeout;
        entry.severity = Severity::error;
        entry.message +=
            settings_.timeout == 0s ? "; looked once" : "; timed out after " + format_timespan(settings_.timeout);
        entry.message += ". Try: ";
        entry.message +=
            assessment.passes() ? "find out why the notify socket is not read" : advice(assessment.reason());
        notifier_.status(entry.message);
        narrator_.tell(entry);
        status_ = std::max(assessment.status(), exit_status::not_ready);
        loop_.stop();
    }

    void keep_waiting() {
        const Assessment& assessment = gate_.assessment();
        if (gate_.settled_at() > now())
            observer_.look_at(gate_.settled_at());
        awaited_ = assessment.line();
        show_awaited();
        if (const auto entry = assessment.passes() ? std::nullopt : story_.verdict(assessment, now())) {
            narrator_.tell(*entry);
            // Or the file would go on saying what was true before the reboot.
            narrator_.tell_trouble(context_.write_metrics(settings_, snapshot_, assessment,
                                                          std::min<Duration>(500ms, gate_.deadline() - now())));
        }
    }

    void show_awaited() {
        notifier_.status(awaited_);
        if (!narrator_.has_live_line())
            return;
        const Duration left =
            std::chrono::ceil<std::chrono::seconds>(std::clamp<Duration>(gate_.deadline() - now(), 0s, 876000h));
        narrator_.show_live((gate_.deadline() == forever ? "waiting" : format_timespan(left) + " left") + ": " +
                            awaited_);
        ticker_.set(now() + 500ms);
    }

    void interrupt(int number) {
        narrator_.tell(Severity::warning, "stopped by a signal while waiting: " + awaited_);
        signal_ = number;
        status_ = exit_status::not_ready;
        loop_.stop();
    }

    Context& context_;
    std::string stamp_;
    Settings settings_;
    Loop loop_;
    Narrator narrator_;
    Notifier notifier_;
    Story& story_;
    Gate gate_;
    Observer observer_;
    Timer deadline_;
    Timer ticker_;
    Signal terminate_;
    Signal interrupt_;
    // The one that the gate's assessment is of.
    Snapshot snapshot_;
    std::string awaited_ = "the first look at the ports";
    std::optional<int> status_;
    int signal_ = 0;
};

int wait_to_the_end(Context& context) {
    Story story(earlier_start(context).has_value());
    for (Time restarted{};; restarted = now()) {
        if (const std::optional<int> status = Wait(context, story, restarted).run())
            return *status;
        context.host = host_identity(context.tree);
    }
}

} // namespace

int run_wait(Context& context) {
    const auto record_failure = [&] {
        if (is_service(context))
            context.record.add_failed_wait(program_start());
    };
    try {
        const int status = wait_to_the_end(context);
        if (status != exit_status::ok)
            record_failure();
        return status;
    } catch (...) {
        record_failure();
        throw;
    }
}

} // namespace ibready
