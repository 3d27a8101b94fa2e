// Reads the settings from all their sources.
#include "config/options.hpp"
#include "os/files.hpp"

#include <cstdlib>
#include <sys/stat.h>

constexpr const char* main_file = "/etc/ib-ready.conf";
// For all files together.
constexpr size_t settings_size_limit = size_t{1} << 20U;

// By systemd's rules: in the order of their names, and of one name only the last folder's.
static std::vector<std::string> settings_paths() {
    std::map<std::string, std::string> drop_ins;
    for (const std::string root : {"/usr/lib", "/usr/local/lib", "/run", "/etc"}) {
        const std::string folder = root + "/ib-ready.conf.d/";
        const Listing listing = list_folder(folder);
        if (listing.error != 0 && listing.error != ENOENT)
            throw UsageError(folder + ": cannot be listed: " + error_text(listing.error));
        for (const std::string& name : listing.names)
            if (name.ends_with(".conf") && !name.starts_with('.'))
                drop_ins[name] = folder + name;
    }
    std::vector<std::string> paths;
    // A link to nowhere is an error, not a missing file.
    if (struct stat status{}; lstat(main_file, &status) == 0 || errno != ENOENT)
        paths.emplace_back(main_file);
    for (const auto& [name, path] : drop_ins)
        paths.push_back(path);
    return paths;
}

static std::vector<Section> read_settings_files(const std::vector<std::string>& paths) {
    std::vector<Section> sections;
    size_t room = settings_size_limit;
    for (const std::string& path : paths) {
        const FileText file = read_file_or_pipe(path, room);
        if (file.error == EFBIG)
            throw UsageError(printable(path) + ": too large: the limit for all settings files together is 1 MiB");
        if (file.error != 0)
            throw UsageError(printable(path) + ": cannot be read: " + error_text(file.error));
        room -= file.text.size();
        append(sections, parse_settings_file(file.text, path));
    }
    return sections;
}

static std::string kernel_command_line() {
    // As in systemd's own tools.
    if (const char* line = std::getenv("SYSTEMD_PROC_CMDLINE"))
        return line;
    return read_file("/proc/cmdline", settings_size_limit).text;
}

static bool flags_turn_gate_on(const Options& options) {
    bool on = false;
    for (const Assignment& assignment : options.assignments)
        if (assignment.setting->key == "InfiniBand")
            on = lower(assignment.value) != "off";
    return on;
}

static void warn_if_unnamed(const std::vector<Section>& sections, const HostIdentity& host) {
    if (host.is_unnamed() &&
        std::ranges::any_of(sections, [](const Section& section) { return !section.hosts.empty(); }))
        write_all(STDERR_FILENO, "ib-ready: this host has no name yet, so sections with Host= may be missed; "
                                 "Product= needs no name\n");
}

// Flags merge into the unnamed group, and would be dropped with it without a word.
static void refuse_void_flags(const Section& unnamed, const Options& options, When phase) {
    const auto flag = std::ranges::find_if(
        options.assignments, [](const Assignment& one) { return one.setting->section == SectionKind::require; });
    if (flag == options.assignments.end() || options.sets("When"))
        return;
    for (const Assignment& when : unnamed.assignments)
        if (when.setting->key == "When" && lower(when.value) == (phase == When::boot ? "check" : "boot"))
            throw UsageError(when.origin + ": When=" + when.value + " would void --" +
                             std::string(flag->setting->flag) +
                             "; name that section, as in [Require NAME], or add --when=always");
}

// A typo may be baked into the boot entry, where the person at the console can only add a word.
static std::vector<Assignment> rescue_assignments(const std::string& command_line) {
    try {
        return parse_kernel_command_line(command_line);
    } catch (const UsageError& error) {
        write_all(STDERR_FILENO,
                  std::string(error.what()) + " (going on with " + std::string(rescue_word) + " alone)\n");
        return parse_kernel_command_line(rescue_word);
    }
}

std::vector<Section> load_sections(const Options& options, const HostIdentity& host) {
    std::vector<Assignment> from_kernel;
    std::vector<Section> sections;
    if (!options.config.empty()) {
        sections = read_settings_files({options.config});
    } else if (const std::string line = kernel_command_line(); asks_for_rescue(line) && !flags_turn_gate_on(options)) {
        from_kernel = rescue_assignments(line);
    } else {
        from_kernel = parse_kernel_command_line(line);
        sections = read_settings_files(settings_paths());
    }
    if (!options.quiet)
        warn_if_unnamed(sections, host);
    for (const std::vector<Assignment>& source : {from_kernel, options.assignments})
        append(sections, overriding_sections(source));
    return sections;
}

Settings settings_for_mode(const std::vector<Section>& sections, const Options& options, const HostIdentity& host) {
    const When phase = options.mode == Mode::wait ? When::boot : When::check;
    refuse_void_flags(merge_sections(sections, host).at(static_cast<size_t>(SectionKind::require)), options, phase);
    return make_settings(sections, host, phase);
}

std::string settings_stamp(const Options& options) {
    std::string stamp;
    for (const std::string& path : options.config.empty() ? settings_paths() : std::vector{options.config})
        if (struct stat file{}; stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode))
            stamp += fmt::format("{} {} {}.{}\n", path, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
    return stamp;
}
