#include "diag/links.hpp"

#include "config/diag_files.hpp"
#include "diag/listing.hpp"
#include "diag/table.hpp"
#include "os/run_in_child.hpp"
#include "report/json.hpp"

namespace ib_ready {

static std::string end_label(const CableEnd& end) {
    return format_text("{}[{}]", end.name.value_or(end.description.value_or(format_guid(end.node_guid))), end.port);
}

static std::string lid_label(const CableEnd& end) {
    return end.lid.value_or(0) == 0 ? "-" : std::to_string(end.lid.value_or(0));
}

static Json fault_json(const Fault& fault) {
    return {{"reason", unless_empty(reason_code(fault.reason))}, {"detail", fault.message()}};
}

static Json cable_json(const Cable& cable) {
    return {{"from", end_json(cable.from)},
            {"to", end_json(cable.to)},
            {"state", state_name(cable.state)},
            {"rate_gbps", nullable(cable.mbps, thousands)},
            {"hops", cable.hops}};
}

static NodeNameMap load_node_names(const std::string& path) {
    constexpr size_t size_limit = size_t{64} << 20U;
    const FileText file = read_file_or_pipe(path, size_limit);
    if (file.error != 0 && !(file.error == ENOENT && path == setting_with_key("NodeNameMap")->default_value))
        throw UsageError(printable(path) + ": the node name map cannot be read: " + error_text(file.error));
    return parse_node_name_map(file.text, path);
}

// Returns the ports that a walk can start from, and adds a gap to `scan` for each other port.
static std::vector<Port> starting_ports(const std::vector<Port>& ports, Scan& scan) {
    std::vector<Port> usable;
    for (const Port& port : ports) {
        if (port.omni_path)
            scan.gaps.push_back(fault_about(port.name(), Reason::unsupported, "is Omni-Path"));
        else if (port.role_doubt || !port.reading.link.state)
            scan.gaps.push_back(link_fault(port));
        else
            usable.push_back(port);
    }
    return usable;
}

static void walk_in_child(Session& session, const std::vector<Port>& ports, const FabricOptions& options, Time deadline,
                          Scan& scan) {
    Logger& logger = session.logger;
    Time next_progress = time_since_start() + 1s;
    const auto walk = [&](const Channel& channel) {
        walk_fabric(ports, session.options.hops, options, [&](const Scan& part) {
            if (!channel.send(wire::pack(part)))
                throw std::system_error(errno, std::generic_category());
        });
    };
    const Fault end = run_in_child(session.loop, deadline, walk, [&](const std::string& message) {
        const auto part = wire::unpack<Scan>(message);
        append(scan.cables, part.cables);
        append(scan.gaps, part.gaps);
        if (time_since_start() < next_progress)
            return;
        const std::string progress = format_text("scanning: {} cables so far", scan.cables.size());
        logger.has_live_line() ? logger.show_live(progress) : logger.print(progress);
        next_progress = time_since_start() + (logger.has_live_line() ? 200ms : 5s);
    });
    if (end)
        scan.gaps.push_back(end);
    logger.show_live("");
}

static int scan_status(const Scan& scan) {
    if (scan.gaps.empty())
        return exit_status::ok;
    const bool nothing_known =
        scan.cables.empty() && std::ranges::all_of(scan.gaps, [](const Fault& gap) { return cannot_tell(gap.reason); });
    return nothing_known ? exit_status::cannot_tell : exit_status::not_ready;
}

std::string links_text(const Scan& scan) {
    std::vector<Row> rows{{{"HOPS", "FROM", "LID", "TO", "LID", "TYPE", "GUID", "STATE", "Gb/s"}}};
    for (const Cable& cable : scan.cables)
        rows.push_back(
            {{std::to_string(cable.hops), end_label(cable.from), lid_label(cable.from), end_label(cable.to),
              lid_label(cable.to), std::string(node_type_name(cable.to.type)), format_guid(cable.to.node_guid),
              state_name(cable.state), cable.mbps ? format_gbps(*cable.mbps) : "-"}});
    std::string text = scan.cables.empty() ? "No cables found.\n" : render_table(rows, false);
    if (!scan.gaps.empty())
        text += "\nThis scan is partial:\n";
    for (const Fault& gap : scan.gaps)
        text += format_text("  {}: {}\n", reason_code(gap.reason), printable(gap.message()));
    return text;
}

std::string links_json(const Scan& scan) {
    return document({{"schema", schema},
                     {"partial", !scan.gaps.empty()},
                     {"gaps", array_of(scan.gaps, fault_json)},
                     {"links", array_of(scan.cables, cable_json)}});
}

int run_links(Session& session) {
    const Settings settings = without_rules(session.load_settings());
    const Time deadline = deadline_of(session.options, settings, forever);
    const FabricOptions options = session.fabric_options(settings, 3, deadline);
    const auto [names, warning] = load_node_names(settings.node_name_map);
    if (!warning.empty())
        session.warn(warning);
    const CheckResult look = look_at_every_port(session, settings, {});

    Scan scan;
    const std::vector<Port> listed = ports_of(listed_group(session.options, settings), look.snapshot);
    if (listed.empty() && !look.assessment.passes())
        scan.gaps.push_back(look.assessment.cause.fault);
    else if (listed.empty())
        session.warn(look.assessment.line());
    if (const std::vector<Port> ports = starting_ports(listed, scan); !ports.empty())
        walk_in_child(session, ports, options, deadline, scan);

    for (Cable& cable : scan.cables)
        for (CableEnd* end : {&cable.from, &cable.to})
            if (names.contains(end->node_guid))
                end->name = names.at(end->node_guid);
    const bool json = session.options.format == Format::json;
    if (json && !scan.gaps.empty())
        session.warn(
            format_text("this scan is partial: {}: {}", reason_code(scan.gaps[0].reason), scan.gaps[0].message()));
    return session.print(json ? links_json(scan) : links_text(scan)) == 0 ? scan_status(scan) : exit_status::not_ready;
}

} // namespace ib_ready
