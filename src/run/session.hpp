// A session holds what every mode works with: the options, the host's files, the event loop and the outputs.
#pragma once

#include "config/modes.hpp"
#include "config/sources.hpp"
#include "fabric/fabric.hpp"
#include "gate/gate.hpp"
#include "host/inventory.hpp"
#include "host/worked_record.hpp"
#include "report/formats.hpp"
#include "report/metrics_file.hpp"
#include "report/notifier.hpp"

namespace ib_ready {

class Session {
public:
    // Throws UsageError.
    explicit Session(Options given);

    // Invalid settings throw UsageError, unless the mode uses the fallback. Such a mode gets the last valid settings of
    // this boot, or else the defaults, and Settings::error is set.
    [[nodiscard]] Settings load_settings();
    // Whether the host's name has changed since load_settings(). If the mode reloads, a changed file counts too. The
    // cause is logged.
    [[nodiscard]] bool settings_are_stale();
    // `tries` is how often a query is sent before its silence counts. Throws UsageError.
    [[nodiscard]] FabricOptions fabric_options(const Settings& settings, unsigned tries, Time deadline) const;
    // The details that the chosen output format needs.
    [[nodiscard]] DetailRequest detail_request() const {
        return {.rate = options.format == Format::json, .status = traits.shows_all_ports};
    }

    // Writes to standard output, unless --quiet is set. Returns the exit status for a mode that only prints.
    int print(const std::string& text);
    void print_verdict(const Snapshot& snapshot, const Assessment& assessment);
    void write_metrics(const Settings& settings, const Snapshot& snapshot, const Assessment& assessment);
    void warn(const std::string& message) { logger.log(Severity::warning, message); }
    // Writes to the journal alone, and only in a mode that logs its result there.
    void log_result(const LogEntry& entry) const {
        Logger({.quiet = true, .to_journal = traits.journal == Journal::result}).log(entry);
    }

    const Options options;
    const ModeTraits& traits;
    Tree tree;
    RunRecord record;
    WorkedRecord worked;
    HostIdentity host;
    // The sections that load_settings() last used.
    std::vector<Section> sections;
    Loop loop;
    Logger logger;
    Notifier notifier;
    MetricsFile metrics;

private:
    [[nodiscard]] std::string host_name() const;
    Settings usable_settings(const std::vector<SettingsFile>& files, const Options& sources);
    void validate_mkey(const Settings& settings);
    [[nodiscard]] std::string stamp_of_followed_files() const;

    std::string settings_stamp_;
    std::string mkey_path_;
    std::string mkey_stamp_;
};

} // namespace ib_ready
