// --check, and the single look of the other modes that do not stay.
#include "gate/timing.hpp"
#include "run/session.hpp"

namespace {

// The host's metrics file is root's to keep, and no place for a verdict on another tree or by other rules.
bool keeps_metrics(const Options& options) {
    const bool own_rules =
        options.host || options.product || !options.unit.empty() ||
        std::ranges::any_of(options.assignments, [](const Assignment& flag) { return flag.setting->key != "Timeout"; });
    return options.sets("Textfile") ||
           (!own_rules && (!options.config.empty() || (geteuid() == 0 && options.sysfs_root.empty())));
}

// Puts the verdict into the journal once for each change, so that a node's story is whole without the monitor.
void log_if_new(Session& session, const Assessment& assessment) {
    const std::string& error = assessment.settings_error;
    // A pass by older settings resumes no node, so the catalog must not explain it as "ready".
    Entry entry = assessment.passes() && !error.empty() ? Entry{.message = "no resume until the settings are mended"}
                                                        : verdict_entry(assessment);
    entry.message = "health check: " + entry.message + (error.empty() ? "" : "; " + error);
    entry.severity = assessment.passes() && error.empty() ? Severity::info : Severity::warning;
    if (session.record.is_saved() && session.record.keep_text(health_file, entry.message + "\n"))
        Logger({.quiet = true, .to_journal = true}).log(entry);
}

// While the settings are bad, the last good ones may drain a node, but not resume it.
int run_health_check(Session& session) {
    const Settings settings = session.load_settings();
    session.logger.log_trouble("settings", settings.error);
    const Assessment assessment = check(session, settings, {}).assessment;
    log_if_new(session, assessment);
    session.print(assessment.line() + "\n" +
                  (assessment.passes() ? "" : fmt::format("Try: {}\n", assessment.cause.fault.advice())));
    const bool verdict_stands = settings.error.empty() || assessment.status() == exit_status::not_ready;
    return verdict_stands ? assessment.status() : exit_status::usage;
}

} // namespace

Time deadline_of(const Options& options, const Settings& settings, Time usual) {
    if (!options.sets("Timeout"))
        return usual;
    return settings.timeout == 0s ? std::min(usual, check_limit) : settings.timeout;
}

Look look_once(Session& session, Settings settings, const Details& details, Terms terms) {
    settings.settle = 0s;
    terms.single_look = true;
    Gate gate(settings, terms);
    Look look;
    // Under a longer --timeout it looks again, so that a late answer is not judged beside old ones.
    watch_host(session, settings, {.details = details, .period = check_limit, .fabric = {.deadline = terms.deadline}},
               [&](const Snapshot& snapshot) -> std::optional<Demand> {
                   const Gate::Step step = gate.step(snapshot, now());
                   if (step.decision == Gate::Decision::keep_waiting)
                       return step.demand;
                   look = {snapshot, gate.assessment()};
                   return std::nullopt;
               });
    return look;
}

Look check(Session& session, const Settings& settings, const Details& details) {
    Look look = look_once(
        session, settings, details,
        {.deadline = deadline_of(session.options, settings, check_limit), .deadline_if_passing = passing_check_limit});
    if (keeps_metrics(session.options))
        session.write_metrics(settings, look.snapshot, look.assessment);
    return look;
}

int run_check(Session& session) {
    if (session.options.health)
        return run_health_check(session);
    const Look look = check(session, session.load_settings(), session.details());
    session.print_verdict(look.snapshot, look.assessment);
    return look.assessment.status();
}
