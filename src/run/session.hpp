// One run of the program. It owns the only loop, does what the look cycle asks, and hands each snapshot to a policy.
#pragma once

#include "gate/gate.hpp"
#include "host/events.hpp"
#include "host/inventory.hpp"
#include "host/run_record.hpp"
#include "report/formats.hpp"
#include "report/metrics_file.hpp"

// What sets one mode apart from the others.
class Policy {
public:
    struct Setup {
        Settings settings;
        Plan plan{};
        // From Session::fabric_options(), if there are fabric rules.
        FabricOptions fabric{};
        // The first snapshot is due then at the latest.
        Time deadline = forever;
        // The settings are read again when the host's name changes, and when a file does.
        bool follows_name = false;
        bool follows_files = false;
    };

    virtual ~Policy() = default;

    // At the start, and each time that the settings are to be read again. Throws UsageError.
    virtual Setup set_up() = 0;
    // Unless this throws, the session goes on.
    virtual void on_bad_settings(const UsageError& error) { throw error; }
    virtual Demand on_snapshot(const Snapshot& snapshot) = 0;
};

class Session {
public:
    // Throws UsageError.
    explicit Session(Options given);

    // Until loop.stop().
    void run(Policy& policy);
    // Has the policy set up anew, after logging `why`.
    void reload(Time when, std::string why = "");
    // Makes no more looks until then.
    void pause() { watch_.reset(); }

    // Throws UsageError for bad settings, except in the monitor and under --health. Those get the settings that were
    // last good in this boot, or else the defaults, with `error` set.
    [[nodiscard]] Settings load_settings();
    [[nodiscard]] Settings settings_from(const std::vector<Section>& sections);
    [[nodiscard]] const Settings& settings() const { return watch_->setup.settings; }
    // `tries` is how often a query is sent before its silence counts. Throws UsageError.
    [[nodiscard]] FabricOptions fabric_options(const Settings& settings, unsigned tries, Time deadline) const;
    // What the chosen format shows of a verdict beyond the line.
    [[nodiscard]] Details details() const {
        return {.rate = options.format == Format::json, .status = options.mode == Mode::status};
    }

    // To standard output, unless --quiet. Returns the exit status of a mode whose whole job it is.
    int print(const std::string& text);
    void print_verdict(const Snapshot& snapshot, const Assessment& assessment);
    void write_metrics(const Settings& settings, const Snapshot& snapshot, const Assessment& assessment);
    void warn(const std::string& message) { logger.log(Severity::warning, message); }

    const Options options;
    Tree tree;
    RunRecord record;
    HostIdentity host;
    Loop loop;
    Logger logger;
    Notifier notifier;
    MetricsFile metrics;

private:
    // All that belongs to one set of settings.
    struct Watch {
        Watch(Session& session, Policy::Setup given);

        Policy::Setup setup;
        LookCycle cycle;
        Workers workers;
        Timer timer;
        std::optional<Hints> hints;
        std::optional<VerbsListener> listener;
    };

    [[nodiscard]] std::string host_name() const;
    Settings usable_settings(const std::vector<SettingsFile>& files, const Options& sources);
    void set_up();
    void step(Event event);
    event::Scanned scan();
    std::optional<Demand> hand_over(Snapshot& snapshot);
    void follow_links(Snapshot& snapshot);

    Policy* policy_ = nullptr;
    std::optional<Watch> watch_;
    Timer reload_;
    std::string reload_reason_;
    std::string settings_stamp_;
};

// The modes that give a verdict. Each returns the exit status.
int run_wait(Session& session);
int run_check(Session& session);
int run_monitor(Session& session);

struct Look {
    Snapshot snapshot;
    Assessment assessment;
};

// When a mode that does not wait must end: as --timeout says, or else at `usual`. The files' Timeout= is for waits.
Time deadline_of(const Options& options, const Settings& settings, Time usual);
Look look_once(Session& session, Settings settings, const Details& details, Terms terms);
// A look that keeps the metrics file current.
Look check(Session& session, const Settings& settings, const Details& details);

// What the rules that need more than sysfs have found, as the text of a dump's file.
std::string judgements_text(const Settings& settings, const Snapshot& snapshot);
// Has those rules repeat what the dump recorded, so that none of them looks at this host or its fabric.
void replay_judgements(const Tree& tree, Settings& settings);
