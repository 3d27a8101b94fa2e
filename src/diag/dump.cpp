// --dump: logs the reads of one look of --status, and builds a sysfs tree from the log. So a dump reads no more than
// --status does, and has the same deadline.
#include "diag/diag.hpp"

#include <filesystem>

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

// Log entries for the stalled reads. The log misses a read that stalled in netlink, or behind the stuck child of an
// earlier run.
std::vector<Access> stalled_reads(const Snapshot& snapshot) {
    std::vector<Access> accesses;
    const std::string text = std::string(dump::stuck) + "\n";
    for (const Port& port : snapshot.ports)
        if (port.counted() && port.reading.fault.reason == Reason::stalled)
            accesses.push_back({Access::Kind::ended_read, port_folder(port.device, port.number) + "state", text});
    for (const auto& [address, function] : snapshot.functions)
        if (function.vpd_fault.reason == Reason::stalled)
            accesses.push_back({Access::Kind::ended_read, function.folder + "vpd", text});
    return accesses;
}

// Returns the first no-resources fault. A dump taken under such a fault is incomplete.
Fault find_shortage(const Look& look) {
    std::vector<Fault> faults{look.snapshot.scan_fault};
    for (const Port& port : look.snapshot.ports)
        append(faults, {port.role_doubt, port.reading.fault, port.details.fault});
    const auto found = std::ranges::find(faults, Reason::no_resources, &Fault::reason);
    return found == faults.end() ? Fault{} : *found;
}

} // namespace

int run_dump(Session& session) try {
    const std::string folder = session.options.dump + "/";
    const std::vector<Section> sections = load_sections(read_settings_files(session.options), session.options);
    const Settings settings = session.settings_from(sections);
    // An empty tree would replay as a host without InfiniBand.
    if (session.tree.is_live() && session.tree.access_error("class") != 0)
        throw std::runtime_error("sysfs is not mounted on /sys");
    make_empty_folder(session.options.dump);

    for (const char* log : {dump::details_log, dump::verdict_log})
        write_dump_file(folder + log, "");
    session.tree.log_to(folder + dump::verdict_log);
    // The session has read the product name already, but before the log was on.
    host_identity(session.tree);
    const Look look = status_look(session, settings, {.all_counters = true, .status = true, .dump = folder});
    // The last read of a file wins, so the reads behind the verdict go last.
    std::string logged = read_and_remove(folder + dump::details_log);
    logged += read_and_remove(folder + dump::verdict_log);
    if (const Fault fault = find_shortage(look))
        throw NoResources(fault.detail);
    std::vector<Access> accesses;
    for (wire::Reader reader(logged); !reader.at_end();)
        wire::transfer(reader, accesses.emplace_back());
    append(accesses, stalled_reads(look.snapshot));

    write_dump_tree(session.tree.root(), accesses, folder);
    session.record.remember(look.snapshot);
    for (const char* file : {"seen", "vpd", "links"})
        write_dump_file(folder + dump::records + file, session.record.text_of(file));
    write_dump_file(folder + dump::judgements, judgements_text(settings, look.snapshot));
    write_dump_file(folder + dump::settings,
                    config_preamble(settings, {}) +
                        config_text(with_defaults(merge_sections(sections, session.host), session.host)));
    const std::string status = verdict_json(look.snapshot, look.assessment);
    write_dump_file(folder + "status.json", status);
    // This file is written last, since it marks the folder as a dump.
    write_dump_file(folder + dump::host, session.host.short_name + "\n");
    return session.print(session.options.format == Format::json
                             ? status
                             : "Recorded in " + printable(session.options.dump) + ": " + look.assessment.line() + "\n");
} catch (const std::system_error& error) {
    throw NoResources("cannot write the dump: " + error.code().message());
}
