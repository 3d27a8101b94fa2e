#include "app/sources.hpp"

#include "core/settings/error.hpp"
#include "core/settings/ini.hpp"
#include "core/settings/kernel_command_line.hpp"
#include "core/settings/merge.hpp"
#include "core/text.hpp"
#include "sys/base/files.hpp"

#include <cstdlib>

namespace ibready {
namespace {

constexpr const char* main_file = "/etc/ib-ready.conf";

// By systemd's rules: in the order of their names, and of one name only the last folder's.
std::vector<std::string> settings_paths() {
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
    if (faccessat(AT_FDCWD, main_file, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        paths.emplace_back(main_file);
    for (const auto& [name, path] : drop_ins)
        paths.push_back(path);
    return paths;
}

std::vector<Section> read_settings_files(const std::vector<std::string>& paths) {
    std::vector<Section> sections;
    size_t room = settings_size_limit;
    for (const std::string& path : paths) {
        const FileText file = read_file_or_pipe(path, room);
        if (file.error == EFBIG)
            throw UsageError(printable(path) + ": too large: the limit for all settings files together is 1 MiB");
        if (file.error != 0)
            throw UsageError(printable(path) + ": cannot be read: " + error_text(file.error));
        room -= file.text.size();
        for (Section& section : parse_settings_file(file.text, path))
            sections.push_back(std::move(section));
    }
    return sections;
}

std::string kernel_command_line() {
    // The stand-in that systemd's own tools honour.
    if (const char* stand_in = std::getenv("SYSTEMD_PROC_CMDLINE"))
        return stand_in;
    return read_file("/proc/cmdline", settings_size_limit).text;
}

bool flags_turn_gate_on(const Options& options) {
    bool on = false;
    for (const Assignment& assignment : options.assignments)
        if (assignment.setting->key == "InfiniBand")
            on = lower(assignment.value) != "off";
    return on;
}

// A typo may be baked into the boot entry, where the person at the console can only add a word.
std::vector<Assignment> rescue_assignments(const std::string& command_line) {
    try {
        return parse_kernel_command_line(command_line);
    } catch (const UsageError& error) {
        write_all(STDERR_FILENO,
                  std::string(error.what()) + " (going on with " + std::string(rescue_word) + " alone)\n");
        return parse_kernel_command_line(rescue_word);
    }
}

} // namespace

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
    for (const std::vector<Assignment>& source : {from_kernel, options.assignments})
        for (Section& section : overriding_sections(source))
            sections.push_back(std::move(section));
    return merge_sections(sections, host);
}

Settings load_settings(const Options& options, const HostIdentity& host) {
    return make_settings(load_sections(options, host), host, options.mode == Mode::wait ? When::boot : When::check);
}

} // namespace ibready
