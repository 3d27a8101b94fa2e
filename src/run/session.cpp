#include "run/session.hpp"

// Only a wait and the monitor write to the journal: under --check --retry, each held unit would repeat the gate's
// story. A run on another tree writes there only if its standard error leads there too.
static Logger::Style log_style(const Options& options) {
    const bool tells_story = options.mode == Mode::wait || options.mode == Mode::monitor;
    return {.quiet = options.quiet,
            .debug = options.debug,
            .to_journal = tells_story && (options.sysfs_root.empty() || leads_to_journal(STDERR_FILENO)),
            .with_time = tells_story || options.retry || options.debug,
            .with_time_in_journal = options.mode == Mode::wait};
}

static Options with_settings_of_dump(Options options) {
    if (options.config.empty() && !options.sysfs_root.empty() &&
        Tree(options.sysfs_root, Tree::Reads::never_block).is_dump()) {
        if (options.host || options.product)
            throw UsageError(
                "ib-ready: a dump has only its own host's sections, so --host and --product need --config");
        options.config = options.sysfs_root + "/" + dump::settings;
    }
    return options;
}

Session::Session(Options given)
    : options(with_settings_of_dump(std::move(given))), tree(options.sysfs_root, Tree::Reads::never_block),
      record(tree), worked(tree, record), host(host_identity(tree)), logger(log_style(options)),
      metrics(loop, logger, options.mode == Mode::monitor) {
    // A mistyped root would otherwise pass as a host without InfiniBand.
    if (!tree.is_live() && access((options.sysfs_root + "/.").c_str(), F_OK) < 0)
        throw UsageError("ib-ready: --sysfs-root=" + printable(options.sysfs_root) + ": " + error_text(errno));
    if (!tree.is_live() && tree.access_error("class") == ENOENT && tree.access_error("bus") == ENOENT)
        warn(options.sysfs_root + " has neither class/ nor bus/; is it really a sysfs tree?");
    if (tree.is_dump())
        reject_partial_dump(tree);
    host = {host_name(), options.product.value_or(host.product)};
    for (const std::string& sentence : flags_without_effect(options))
        warn(sentence);
}

std::string Session::host_name() const {
    return options.host.value_or(tree.is_dump() ? tree.text(dump::host) : short_host_name());
}

// Fallback settings may name the very key file that is invalid. Their other rules must still be judged.
static Read<uint64_t> mkey_for(const Settings& settings) try { return load_mkey(settings); } catch (const UsageError&) {
    if (settings.error.empty())
        throw;
    return Fault{.reason = Reason::no_access,
                 .detail = "cannot ask the fabric: the file with the M_Key is invalid",
                 .cure = "fix the file that the error in the settings names"};
}

FabricOptions Session::fabric_options(const Settings& settings, unsigned tries, Time deadline) const {
    // Queries end a little before the deadline, so that the verdict can name their silence.
    return {options.sysfs_root, mkey_for(settings), tries,
            deadline == forever ? forever : deadline - std::min<Duration>(deadline / 10, 100ms)};
}

int Session::print(const std::string& text) {
    const int error = options.quiet ? 0 : write_all(STDOUT_FILENO, text);
    if (error == 0 || error == EPIPE)
        return exit_status::ok;
    warn("cannot write to standard output: " + error_text(error));
    return exit_status::not_ready;
}

void Session::print_verdict(const Snapshot& snapshot, const Assessment& assessment) {
    const bool has_metrics = options.format == Format::prometheus;
    print(verdict_text(options.format, snapshot, assessment,
                       has_metrics ? record.boot_time(RunRecord::BootTime::wait) : std::nullopt));
}

void Session::write_metrics(const Settings& settings, const Snapshot& snapshot, const Assessment& assessment) {
    metrics.write(settings.textfile, settings.textfile.empty()
                                         ? ""
                                         : verdict_text(Format::prometheus, snapshot, assessment,
                                                        record.boot_time(RunRecord::BootTime::wait)));
}
