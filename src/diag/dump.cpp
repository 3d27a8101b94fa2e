#include "diag/dump.hpp"

#include "config/merge.hpp"
#include "diag/dump_tree.hpp"
#include "diag/print_config.hpp"
#include "diag/status.hpp"
#include "gate/timing.hpp"
#include "report/verdict_json.hpp"
#include "run/replay.hpp"

#include <filesystem>

namespace ib_ready {

namespace {

// The folder must be empty, so that no file is overwritten and no old file becomes part of the dump.
void make_empty_folder(const std::string& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error || !std::filesystem::is_empty(path, error) || access(path.c_str(), W_OK) < 0)
        throw UsageError("ib-ready: --dump=" + printable(path) + ": " +
                         (error ? error.message() : "expected a new folder, or an empty one that can be written"));
}

std::string read_and_remove(const std::string& path) {
    FileText file = read_file(path, SIZE_MAX);
    if (file.error != 0)
        throw std::system_error(file.error, std::generic_category());
    std::filesystem::remove(path);
    return std::move(file.text);
}

// Returns log entries for the stalled reads. The log lacks a read that stalled in netlink, or that waited for a stuck
// child of an earlier run.
std::vector<Access> stalled_reads(const Snapshot& snapshot) {
    std::vector<Access> accesses;
    const std::string text = format_text("{}\n", dump::stuck);
    for (const Port& port : snapshot.ports)
        if (port.counted() && port.reading.fault.reason == Reason::stalled)
            accesses.push_back({Access::Kind::ended_read, port_folder(port.device, port.number) + "state", text});
    for (const auto& [address, function] : snapshot.functions)
        if (function.vpd_fault.reason == Reason::stalled)
            accesses.push_back({Access::Kind::ended_read, function.folder + "vpd", text});
    return accesses;
}

// Returns the first no-resources fault. A dump taken under such a fault is incomplete.
Fault find_shortage(const CheckResult& look) {
    std::vector<Fault> faults{look.snapshot.inventory_fault};
    for (const Port& port : look.snapshot.ports)
        append(faults, {port.role_doubt, port.reading.fault, port.details.fault});
    const auto found = std::ranges::find(faults, Reason::no_resources, &Fault::reason);
    return found == faults.end() ? Fault{} : *found;
}

// Whether any worker has recently begun or ended a read. If so, not all workers are stuck.
bool reads_go_on(const std::string& folder) {
    return std::ranges::any_of(std::array{dump::details_log, dump::verdict_log}, [&](const char* log) {
        const auto age = std::filesystem::file_time_type::clock::now() - std::filesystem::last_write_time(folder + log);
        return std::chrono::abs(age) < stalled_after;
    });
}

// The look waits for slow ports, because an unfinished read would be recorded as stuck. It does not wait if the verdict
// is `stalled`, so that the dump gives the same verdict as a check.
CheckResult look_to_the_end(Session& session, const Settings& settings, const std::string& folder) {
    const Time deadline = deadline_of(session.options, settings, forever);
    return status_look(
        session, settings, {.all_counters = true, .status = true, .dump = folder}, [&](const Assessment& assessment) {
            return assessment.reason() != Reason::stalled && time_since_start() < deadline && reads_go_on(folder);
        });
}

void write_settings(const Session& session, const Settings& settings, const std::string& path) {
    // An error may quote a private file.
    const bool is_private =
        !settings.error.empty() || std::ranges::any_of(session.sections, [](const Section& section) {
            return is_private_file(section.origin.substr(0, section.origin.rfind(':')));
        });
    write_dump_file(
        path,
        config_preamble(settings, settings.error.empty() ? std::vector<std::string>() : std::vector{settings.error}) +
            config_text(with_defaults(merge_sections(session.sections, session.host), session.host)),
        is_private);
}

} // namespace

int run_dump(Session& session) try {
    const std::string folder = session.options.dump + "/";
    const Settings settings = session.load_settings();
    session.logger.log_trouble("settings", settings.error);
    // An empty tree would replay as a host without InfiniBand.
    if (session.tree.is_live() && session.tree.access_error("class") != 0)
        throw std::runtime_error("sysfs is not mounted on /sys");
    make_empty_folder(session.options.dump);

    for (const char* log : {dump::details_log, dump::verdict_log})
        write_dump_file(folder + log, "", true);
    session.tree.log_to(folder + dump::verdict_log);
    // The session has read the product name already, but before the log was on.
    host_identity(session.tree);
    const CheckResult look = look_to_the_end(session, settings, folder);
    // The last read of a file wins, so the reads behind the verdict go last.
    std::string logged = read_and_remove(folder + dump::details_log);
    logged += read_and_remove(folder + dump::verdict_log);
    if (const Fault fault = find_shortage(look))
        throw NoResources(fault.message());
    std::vector<Access> accesses;
    for (wire::Decoder decoder(logged); !decoder.at_end();)
        wire::transfer(decoder, accesses.emplace_back());
    append(accesses, stalled_reads(look.snapshot));

    write_dump_tree(session.tree.root(), accesses, folder);
    session.record.remember(look.snapshot);
    for (const char* file : dump::copied_records)
        write_dump_file(folder + dump::records + file, session.record.text_of(file));
    write_dump_file(folder + dump::worked, session.worked.text());
    write_dump_file(folder + dump::judgements, judgements_text(settings, look.snapshot));
    write_settings(session, settings, folder + dump::settings);
    const std::string status = verdict_json(look.snapshot, look.assessment);
    write_dump_file(folder + dump::status, status, !settings.error.empty());
    write_dump_file(folder + dump::host, session.host.short_name + "\n");
    const std::set<std::string> files = files_of_dump(folder);
    write_dump_file(folder + dump::contents, format_text("{}\n", join({files.begin(), files.end()}, "\n")));
    return session.print(session.options.format == Format::json
                             ? status
                             : "Recorded in " + printable(session.options.dump) + ": " + look.assessment.line() + "\n");
} catch (const std::system_error& error) {
    throw NoResources("cannot write the dump: " + error.code().message());
}

} // namespace ib_ready
