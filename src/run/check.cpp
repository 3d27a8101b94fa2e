#include "run/check.hpp"

#include "gate/drain_reason.hpp"
#include "gate/timing.hpp"
#include "run/live_watch.hpp"
#include "run/replay.hpp"

namespace ib_ready {

namespace {

bool has_flags_for_rules(const Options& options) {
    return options.host || options.product || !options.unit.empty() ||
           std::ranges::any_of(options.assignments,
                               [](const Assignment& flag) { return flag.setting->key != "Timeout"; });
}

// Only root updates the host's metrics file, and not with a verdict on another tree or under other rules. A file that
// the caller chose with --textfile or --config may be written by any user.
bool keeps_metrics(const Options& options) {
    return options.sets("Textfile") || (!has_flags_for_rules(options) &&
                                        (!options.config.empty() || (geteuid() == 0 && options.sysfs_root.empty())));
}

// Logs each change of the verdict, so that the journal has the node's history even without the monitor.
void log_if_new(Session& session, const Assessment& assessment) {
    const std::string& error = assessment.settings_error;
    // A pass under fallback settings does not resume the node, so the catalog must not explain it as "ready".
    LogEntry entry = assessment.passes() && !error.empty()
                         ? LogEntry{.message = "no resume until the settings are fixed"}
                         : verdict_entry(assessment);
    entry.message = "health check: " + entry.message + (error.empty() ? "" : "; " + error);
    entry.severity = assessment.passes() && error.empty() ? Severity::info : Severity::warning;
    if (session.record.is_saved() && session.record.keep_text(health_file, entry.message + "\n"))
        session.log_result(entry);
}

} // namespace

Time deadline_of(const Options& options, const Settings& settings, Time usual) {
    if (!options.sets("Timeout"))
        return usual;
    return settings.timeout == 0s ? std::min(usual, check_limit) : settings.timeout;
}

CheckResult look_once(Session& session, Settings settings, const DetailRequest& request, Terms terms,
                      const WaitsOn& waits_on) {
    settings.settle = 0s;
    terms.single_look = true;
    Gate gate(settings, terms);
    CheckResult look;
    // Under a longer --timeout the look is repeated, so that a late answer is not judged together with old ones. With
    // `waits_on` it is not repeated, or the reads would never end.
    const Plan plan{
        .detail_request = request, .period = waits_on ? forever : check_limit, .fabric = {.deadline = terms.deadline}};
    watch_host(session, settings, plan, [&](const Snapshot& snapshot) -> std::optional<Demand> {
        const Gate::Step step = gate.step(snapshot, time_since_start());
        if (step.decision == Gate::Decision::keep_waiting)
            return step.demand;
        look = {snapshot, gate.assessment()};
        const bool has_read_all = snapshot.complete && !snapshot.more_to_come && !snapshot.has_stalled_read;
        if (!has_read_all && waits_on && waits_on(look.assessment))
            return Demand{.snapshot_at = time_since_start() + slow_after};
        return std::nullopt;
    });
    return look;
}

CheckResult check_host(Session& session, const Settings& settings, const DetailRequest& request,
                       const WaitsOn& waits_on) {
    const Options& options = session.options;
    const Terms terms{.deadline = deadline_of(options, settings, check_limit),
                      .deadline_if_passing = passing_check_limit};
    CheckResult look = look_once(session, settings, request, terms, waits_on);
    if (keeps_metrics(options))
        session.write_metrics(settings, look.snapshot, look.assessment);
    if (session.tree.is_dump() && options.config == options.sysfs_root + "/" + dump::settings &&
        !has_flags_for_rules(options))
        compare_with_recorded(session, look.assessment);
    return look;
}

int run_check(Session& session) {

    const CheckResult look = check_host(session, session.load_settings(), session.detail_request());
    session.print_verdict(look.snapshot, look.assessment);
    return look.assessment.status();
}

// While the settings are invalid, the fallback settings may drain a node, but may not resume it.
int run_health_check(Session& session) {
    const Settings settings = session.load_settings();
    session.logger.log_trouble("settings", settings.error);
    const auto [snapshot, assessment] = check_host(session, settings, {});
    log_if_new(session, assessment);
    session.print(drain_reason(assessment, snapshot) + "\n" +
                  (assessment.passes() ? "" : format_text("Try: {}\n", assessment.cause.fault.advice())));
    const bool verdict_stands = settings.error.empty() || assessment.status() == exit_status::not_ready;
    return verdict_stands ? assessment.status() : exit_status::usage;
}

} // namespace ib_ready
