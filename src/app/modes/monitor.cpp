#include "app/fabric_access.hpp"
#include "app/modes/modes.hpp"
#include "app/narrator.hpp"
#include "app/sources.hpp"
#include "core/settings/error.hpp"
#include "core/story/story.hpp"
#include "sys/local/host.hpp"
#include "sys/observe/observer.hpp"
#include "sys/report/notifier.hpp"

#include <csignal>

namespace ibready {
namespace {

ObserverOptions monitor_observer_options(const Context& context, const Settings& settings) {
    ObserverOptions options;
    options.extras = context.extras();
    options.extras.rate = options.extras.link_errors = true;
    options.events = settings.events;
    options.period = options.period_with_events = settings.interval;
    if (has_fabric_rules(settings)) {
        options.fabric = fabric_options(context.tree, settings, 2, forever);
        options.fabric_spread = std::min<Duration>(1s, settings.interval);
        options.fabric_max_age = std::max<Duration>(2s, settings.interval / 2);
    }
    return options;
}

class Monitor {
public:
    explicit Monitor(Context& context)
        : context_(context), narrator_(context), renamed_(loop_, [this] { reload(); }),
          reload_(loop_, SIGHUP, [this] { reload(); }), terminate_(loop_, SIGTERM, [this] { loop_.stop(); }),
          interrupt_(loop_, SIGINT, [this] { loop_.stop(); }) {}

    void run() {
        start();
        loop_.feed_watchdog();
        loop_.run();
    }

private:
    // Nothing is replaced until the new settings have proved good.
    void start() {
        context_.host = host_identity(context_.tree);
        Settings settings = load_settings(context_.options, context_.host);
        const ObserverOptions options = monitor_observer_options(context_, settings);
        observer_.reset();
        settings_ = std::move(settings);
        announced_ = false;
        observer_.emplace(loop_, context_.tree, settings_, context_.record, options,
                          [this](const Snapshot& snapshot) { step(snapshot); });
    }

    void reload() {
        notifier_.reloading();
        try {
            start();
            narrator_.tell(Severity::info, "settings reloaded");
        } catch (const UsageError& error) {
            narrator_.tell(Severity::error, std::string(error.what()) + "; keeping the old settings");
            notifier_.ready(line_);
        }
    }

    void step(const Snapshot& snapshot) {
        if (short_host_name() != context_.host.short_name) {
            renamed_.set(now());
            return;
        }
        if (!snapshot.complete)
            return;
        const Assessment assessment = assess(snapshot, settings_);
        for (const Entry& entry : story_.changes(snapshot, now()))
            narrator_.tell(entry);
        if (auto entry = story_.verdict(assessment, now())) {
            entry->severity = assessment.passes() ? Severity::info : Severity::warning;
            narrator_.tell(*entry);
            if (context_.options.format == Format::json)
                context_.print_verdict(snapshot, assessment);
        }
        if (!assessment.cause.fault.awaited)
            narrator_.tell_trouble(context_.write_metrics(settings_, snapshot, assessment));
        line_ = assessment.line();
        // Here READY=1 says that the monitor runs, whatever the verdict.
        announced_ = announced_ || notifier_.ready(line_) != EINTR;
        notifier_.status(line_);
    }

    Context& context_;
    Settings settings_;
    Loop loop_;
    Narrator narrator_;
    Notifier notifier_;
    Story story_;
    std::optional<Observer> observer_;
    Timer renamed_;
    Signal reload_;
    Signal terminate_;
    Signal interrupt_;
    std::string line_;
    bool announced_ = false;
};

} // namespace

int run_monitor(Context& context) {
    Monitor(context).run();
    return exit_status::ok;
}

} // namespace ibready
