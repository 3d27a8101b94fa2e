#include "config/sources.hpp"

#include "config/ini.hpp"
#include "config/kernel_command_line.hpp"
#include "config/merge.hpp"
#include "config/modes.hpp"
#include "os/files.hpp"

#include <cstdlib>
#include <sys/stat.h>

namespace ib_ready {

constexpr const char* main_file = "/etc/ib-ready.conf";
constexpr std::array drop_in_folders{"/usr/lib/ib-ready.conf.d/", "/usr/local/lib/ib-ready.conf.d/",
                                     "/run/ib-ready.conf.d/", "/etc/ib-ready.conf.d/"};
// The limit is on all files together.
constexpr size_t settings_size_limit = size_t{1} << 20U;

// Drop-ins follow systemd's rules. They are sorted by name, and a file hides any file of the same name in an earlier
// folder.
static std::vector<std::string> settings_paths(const Options& options) {
    if (!options.config.empty())
        return {options.config};
    std::map<std::string, std::string> drop_ins;
    for (const std::string folder : drop_in_folders) {
        const Listing listing = list_folder(folder);
        if (listing.error != 0 && listing.error != ENOENT)
            throw UsageError(folder + ": cannot be listed: " + error_text(listing.error));
        for (const std::string& name : listing.names)
            if (name.ends_with(".conf") && !name.starts_with('.'))
                drop_ins[name] = folder + name;
    }
    std::vector<std::string> paths;
    // lstat is used because a dangling link must be an error, and must not count as a missing file.
    if (struct stat status{}; lstat(main_file, &status) == 0 || errno != ENOENT)
        paths.emplace_back(main_file);
    for (const auto& [name, path] : drop_ins)
        paths.push_back(path);
    return paths;
}

static std::string kernel_command_line(const Options& options) {
    if (!options.config.empty() || !traits_of(options).reads_kernel_command_line)
        return "";
    // systemd's own tools honour this variable too.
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

// A rescue boot reads no settings file, so that a broken file cannot hold it up.
static bool is_rescue(const Options& options) {
    return asks_for_rescue(kernel_command_line(options)) && !flags_turn_gate_on(options);
}

// Rule flags join the unnamed group. If that group is inactive in this run, the flags would be silently ignored.
static void reject_ignored_flags(const std::vector<Section>& sections, const Options& options,
                                 const Settings& settings) {
    const auto flag = std::ranges::find_if(
        options.assignments, [](const Assignment& given) { return given.setting->section == SectionKind::require; });
    const bool is_inactive = !settings.inactive_groups.empty() && settings.inactive_groups.front().name.empty();
    if (flag == options.assignments.end() || options.sets("When") || !is_inactive)
        return;
    const std::string complaint = " would void --" + std::string(flag->setting->flag);
    const Section unnamed = merge_sections(sections, settings.host).at(static_cast<size_t>(SectionKind::require));
    for (const Assignment& when : unnamed.assignments)
        if (when.setting->key == "When" && lower(when.value) != "always")
            throw UsageError(when.origin + ": When=" + when.value + complaint +
                             "; name that section, as in [Require NAME], or add --when=always");
    throw UsageError("ib-ready: --unit" + complaint + ", since a group names that unit; add --units=" + options.unit);
}

// A rescue must work despite a typo in the boot entry, because the console may only allow appending to that entry.
static std::vector<Assignment> rescue_assignments(const std::string& command_line) {
    try {
        return parse_kernel_command_line(command_line);
    } catch (const UsageError& error) {
        write_all(STDERR_FILENO,
                  std::string(error.what()) + " (going on with " + std::string(rescue_word) + " alone)\n");
        return parse_kernel_command_line(rescue_word);
    }
}

std::vector<SettingsFile> read_settings_files(const Options& options) {
    std::vector<SettingsFile> files;
    size_t bytes_left = settings_size_limit;
    for (const std::string& path : is_rescue(options) ? std::vector<std::string>() : settings_paths(options)) {
        FileText file = read_file_or_pipe(path, bytes_left);
        if (file.error == EFBIG)
            throw UsageError(printable(path) + ": too large: the limit for all settings files together is 1 MiB");
        if (file.error != 0)
            throw UsageError(printable(path) + ": cannot be read: " + error_text(file.error));
        bytes_left -= file.text.size();
        files.push_back({path, std::move(file.text)});
    }
    return files;
}

std::vector<Section> load_sections(const std::vector<SettingsFile>& files, const Options& options) {
    const std::string line = kernel_command_line(options);
    const auto from_kernel = is_rescue(options) ? rescue_assignments(line) : parse_kernel_command_line(line);
    std::vector<Section> sections;
    for (const SettingsFile& file : files)
        append(sections, parse_settings_file(file.text, file.path));
    for (const std::vector<Assignment>& source : {from_kernel, options.assignments})
        append(sections, overriding_sections(source));
    return sections;
}

Settings settings_for_mode(const std::vector<Section>& sections, const Options& options, const HostIdentity& host) {
    const ModeTraits& traits = traits_of(options);
    Settings settings = make_settings(sections, host, traits.gates_boot ? When::boot : When::check, options.unit);
    reject_ignored_flags(sections, options, settings);
    if (traits.applies_check_defaults && options.unit.empty())
        add_check_defaults(settings);
    return settings;
}

// An empty file masks a drop-in of the same name in an earlier folder, as a link to /dev/null does.
static bool masks_drop_in(const std::string& path) {
    const std::string name = path.substr(path.rfind('/') + 1);
    for (const std::string folder : drop_in_folders) {
        if (folder + name == path)
            return false;
        if (access((folder + name).c_str(), F_OK) == 0)
            return true;
    }
    return false;
}

std::vector<std::string> empty_file_findings(const std::vector<SettingsFile>& files) {
    std::vector<std::string> findings;
    for (const auto& [path, text] : files)
        if (struct stat file{}; trim(text).empty() && path != main_file && stat(path.c_str(), &file) == 0 &&
                                S_ISREG(file.st_mode) && !masks_drop_in(path))
            findings.push_back(path + ":1: the file is empty; if a command was to write it, that command has failed");
    return findings;
}

std::string file_stamp(const std::string& path) {
    struct stat file {};
    if (stat(path.c_str(), &file) < 0 || !S_ISREG(file.st_mode))
        return "";
    return format_text("{} {}.{}\n", file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

std::string settings_stamp(const Options& options) try {
    std::string stamp;
    for (const std::string& path : settings_paths(options))
        stamp += path + "\n" + file_stamp(path);
    return stamp;
} catch (const UsageError& error) {
    return error.what();
}

} // namespace ib_ready
