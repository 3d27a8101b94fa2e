// --dump. It logs the reads of one look of --status, so it reads nothing that such a look must not, and ends when that
// does.
#include "diag/diag.hpp"

#include <filesystem>

namespace {

// Nothing of the caller's is overwritten, and nothing old is replayed.
void make_empty_folder(const std::string& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error || !std::filesystem::is_empty(path, error) || access(path.c_str(), W_OK) < 0)
        throw UsageError("ib-ready: --dump=" + printable(path) + ": " +
                         (error ? error.message() : "expected a new folder, or an empty one that can be written"));
}

// A read may have stalled outside sysfs, or behind the stuck child of an earlier run.
std::vector<Access> stalls(const Snapshot& snapshot) {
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

// With that, the tree is not what the host has.
Fault shortage(const Look& look) {
    std::vector<Fault> faults{look.snapshot.scan_fault};
    for (const Port& port : look.snapshot.ports)
        append(faults, {port.role_doubt, port.reading.fault, port.details.fault});
    const auto found = std::ranges::find(faults, Reason::no_resources, &Fault::reason);
    return found == faults.end() ? Fault{} : *found;
}

} // namespace

int run_dump(Session& session) try {
    const std::string folder = session.options.dump + "/";
    const std::vector<Section> sections = load_sections(session.options, session.host);
    const Settings settings = session.settings_from(sections);
    make_empty_folder(session.options.dump);

    const std::string log = folder + "reads.log";
    write_dump_file(log, "");
    session.tree.log_to(log);
    // Once more, for the log.
    host_identity(session.tree);
    const Look look = status_look(session, settings, {.all_counters = true, .status = true, .log = log});
    const FileText logged = read_file(log, SIZE_MAX);
    std::filesystem::remove(log);
    if (const Fault fault = shortage(look))
        throw NoResources(fault.detail);
    if (logged.error != 0)
        throw std::system_error(logged.error, std::generic_category());

    // First, so that they win over what was read before the stall.
    std::vector<Access> accesses = stalls(look.snapshot);
    for (wire::Reader reader(logged.text); !reader.at_end();)
        wire::transfer(reader, accesses.emplace_back());
    write_dump_tree(session.tree.root(), accesses, folder);
    session.record.remember(look.snapshot);
    for (const char* file : {"seen", "vpd", "links"})
        write_dump_file(folder + dump::records + file, session.record.text_of(file));
    write_dump_file(folder + dump::judgements, judgements_text(settings, look.snapshot));
    write_dump_file(folder + dump::settings,
                    config_text(with_defaults(merge_sections(sections, session.host), session.host)));
    const std::string status = verdict_json(look.snapshot, look.assessment);
    write_dump_file(folder + "status.json", status);
    // Last, since it marks the folder as a dump.
    write_dump_file(folder + dump::host, session.host.short_name + "\n");
    return session.print(session.options.format == Format::json
                             ? status
                             : "Recorded in " + printable(session.options.dump) + ": " + look.assessment.line() + "\n");
} catch (const std::system_error& error) {
    throw NoResources("cannot write the dump: " + error.code().message());
}
