// What every mode works with: the options, the host's files, the event loop and the outputs.
#pragma once

#include "fabric/fabric.hpp"
#include "gate/gate.hpp"
#include "host/inventory.hpp"
#include "host/worked_record.hpp"
#include "report/formats.hpp"
#include "report/metrics_file.hpp"

class Session {
public:
    // Throws UsageError.
    explicit Session(Options given);

    // Throws UsageError for bad settings, except in the monitor, a dump and under --health. Those get the settings
    // that were last good in this boot, or else the defaults, with `error` set.
    [[nodiscard]] Settings load_settings();
    // Whether the host's name has changed since load_settings(), or for the retry and the monitor a file. Logs which.
    [[nodiscard]] bool settings_are_stale();
    // `tries` is how often a query is sent before its silence counts. Throws UsageError.
    [[nodiscard]] FabricOptions fabric_options(const Settings& settings, unsigned tries, Time deadline) const;
    // What the chosen format shows of a verdict beyond the line.
    [[nodiscard]] Details details() const {
        return {.rate = options.format == Format::json, .status = options.mode == Mode::status};
    }

    // To standard output, unless --quiet. Returns the exit status for a mode that does nothing but print.
    int print(const std::string& text);
    void print_verdict(const Snapshot& snapshot, const Assessment& assessment);
    void write_metrics(const Settings& settings, const Snapshot& snapshot, const Assessment& assessment);
    void warn(const std::string& message) { logger.log(Severity::warning, message); }

    const Options options;
    Tree tree;
    RunRecord record;
    WorkedRecord worked;
    HostIdentity host;
    // What load_settings() has made its settings from.
    std::vector<Section> sections;
    Loop loop;
    Logger logger;
    Notifier notifier;
    MetricsFile metrics;

private:
    [[nodiscard]] std::string host_name() const;
    Settings usable_settings(const std::vector<SettingsFile>& files, const Options& sources);
    void validate_mkey(const Settings& settings);
    [[nodiscard]] bool follows_files() const;
    [[nodiscard]] std::string stamp_of_followed_files() const;

    std::string settings_stamp_;
    std::string mkey_path_;
    std::string mkey_stamp_;
};

// Hands each snapshot of the host to `on_snapshot`, until that returns nothing or the loop is stopped.
using OnSnapshot = std::function<std::optional<Demand>(const Snapshot&)>;
void watch_host(Session& session, const Settings& settings, Plan plan, const OnSnapshot& on_snapshot);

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
// Whether a look that has its verdict should still wait for the reads that are under way.
using WaitsOn = std::function<bool(const Assessment&)>;
Look look_once(Session& session, Settings settings, const Details& details, Terms terms, const WaitsOn& waits_on = {});
// The look of --check and --status, which also keeps the metrics file current.
Look check(Session& session, const Settings& settings, const Details& details, const WaitsOn& waits_on = {});

// What the rules that need more than sysfs have found, as the text of a dump's file.
std::string judgements_text(const Settings& settings, const Snapshot& snapshot);
// Makes those rules repeat what the dump recorded, so that no rule looks at this host or its fabric.
void replay_judgements(const Tree& tree, Settings& settings);
// The files and links below a folder, escaped as in a dump's list of contents.
std::set<std::string> files_of_dump(const std::string& folder);
// Throws UsageError if the dump lacks a file.
void reject_partial_dump(const Tree& tree);
// Warns if a replay under the dump's own settings would mislead.
void compare_with_recorded(Session& session, const Assessment& assessment);
