#include "run/session.hpp"

#include "config/diag_files.hpp"
#include "rules/rule.hpp"
#include "run/replay.hpp"

namespace ib_ready {

// A run under --sysfs-root writes to the journal only if its standard error is connected to the journal.
static Logger::Style log_style(const Options& options) {
    const ModeTraits& traits = traits_of(options);
    const bool logs_changes = traits.journal == Journal::all_changes;
    return {.quiet = options.quiet,
            .debug = options.debug,
            .to_journal = logs_changes && (options.sysfs_root.empty() || leads_to_journal(STDERR_FILENO)),
            .with_time = logs_changes || traits.waits || options.debug,
            .with_time_in_journal = traits.gates_boot};
}

static Options with_settings_of_dump(Options options) {
    if (options.config.empty() && !options.sysfs_root.empty() &&
        Tree(options.sysfs_root, Tree::Blocking::never).is_dump()) {
        if (options.host || options.product)
            throw UsageError(
                "ib-ready: a dump has only its own host's sections, so --host and --product need --config");
        options.config = options.sysfs_root + "/" + dump::settings;
    }
    return options;
}

Session::Session(Options given)
    : options(with_settings_of_dump(std::move(given))), traits(traits_of(options)),
      tree(options.sysfs_root, Tree::Blocking::never), record(tree), worked(tree, record), host(host_identity(tree)),
      logger(log_style(options)), metrics(loop, logger, traits.reserves_metrics_file) {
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

// The fallback settings may name the same invalid key file. Their other rules must still be judged.
static Result<uint64_t> mkey_for(const Settings& settings) try {
    return load_mkey(settings);
} catch (const UsageError&) {
    if (settings.error.empty())
        throw;
    return Fault{.reason = Reason::no_access,
                 .text = "cannot ask the fabric: the file with the M_Key is invalid",
                 .own_advice = "fix the file that the error in the settings names"};
}

FabricOptions Session::fabric_options(const Settings& settings, unsigned tries, Time deadline) const {
    // Queries end a little before the deadline, so that the verdict can report which one got no answer.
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

// Names the file in /run that keeps the last valid settings. Each --config has a separate file. The copy is needed
// because a typo must not keep faulty nodes from being drained.
static std::string fallback_file(const Options& options) {
    return options.config.empty() ? "settings" : format_text("settings-{:x}", std::hash<std::string>()(options.config));
}

// A blank line follows each file, so that a trailing backslash does not continue into the next file.
static std::string as_one_file(const std::vector<SettingsFile>& files) {
    std::string text;
    for (const SettingsFile& file : files)
        text += format_text("# {}\n{}\n\n", printable(file.path), file.text);
    return text;
}

Settings Session::usable_settings(const std::vector<SettingsFile>& files, const Options& sources) {
    sections = load_sections(files, sources);
    Settings settings = settings_for_mode(sections, options, host);
    logger.log_trouble("hosts", describe_warnings(settings));
    if (tree.is_dump()) {
        replay_judgements(tree, settings);
        // A dump comes from another host, so its Textfile= must not overwrite a file here.
        settings.textfile = options.value_of("Textfile");
    }
    return settings;
}

// An invalid key file counts as invalid settings. The file is watched from now on, so that a fix is noticed.
void Session::validate_mkey(const Settings& settings) {
    if (traits.fallback == Fallback::none || !has_fabric_rules(settings))
        return;
    mkey_path_ = mkey_path(settings);
    mkey_stamp_ = file_stamp(mkey_path_);
    load_mkey(settings);
}

std::string Session::stamp_of_followed_files() const { return traits.reloads ? settings_stamp(options) : ""; }

bool Session::settings_are_stale() {
    const bool renamed = host_name() != host.short_name;
    const bool key_has_changed = traits.reloads && !mkey_path_.empty() && file_stamp(mkey_path_) != mkey_stamp_;
    if (!renamed && !key_has_changed && stamp_of_followed_files() == settings_stamp_)
        return false;
    logger.log(Severity::info, (renamed ? "the host is now called " + host_name() : "a settings file has changed") +
                                   "; reading the settings again");
    return true;
}

Settings Session::load_settings() {
    host.short_name = host_name();
    settings_stamp_ = stamp_of_followed_files();
    const std::string fallback = fallback_file(options);
    mkey_path_.clear();
    std::string error;
    // Set if only the key file is invalid.
    std::optional<Settings> without_key;
    try {
        const std::vector<SettingsFile> files = read_settings_files(options);
        Settings settings = usable_settings(files, options);
        without_key = settings;
        validate_mkey(settings);
        // Two kinds of settings are not a safe fallback. A --config file may be only a test, and an unread MKeyFile=
        // may be invalid.
        const bool is_proven = options.config.empty() && (settings.mkey_file.empty() || has_fabric_rules(settings));
        if (traits.fallback == Fallback::saves_and_uses || (traits.fallback == Fallback::saves && is_proven))
            record.keep_text(fallback, as_one_file(files));
        return settings;
    } catch (const UsageError& bad) {
        if (traits.fallback != Fallback::uses && traits.fallback != Fallback::saves_and_uses)
            throw;
        error = bad.what();
    }

    std::string text = record.recall_text(fallback);
    if (text.empty() && without_key) {
        without_key->error = error + "; continuing without the key";
        return *without_key;
    }
    Settings settings;
    try {
        settings = usable_settings({{record_folder + fallback, text}}, options);
    } catch (const UsageError&) {
        // Setting --config also skips the kernel command line, which may contain the error.
        Options flags_alone = options;
        flags_alone.config = "/dev/null";
        settings = usable_settings({}, flags_alone);
        text.clear();
    }
    settings.error = error + (text.empty() ? "; using the defaults" : "; using the last valid settings");
    return settings;
}

} // namespace ib_ready
