#include "app/fabric_access.hpp"
#include "app/listing.hpp"
#include "app/look.hpp"
#include "app/modes/modes.hpp"
#include "app/sources.hpp"
#include "core/judge/rules.hpp"
#include "core/output/json.hpp"
#include "core/parse/diag_files.hpp"
#include "core/settings/error.hpp"
#include "core/text.hpp"
#include "sys/process/child.hpp"
#include "sys/process/wire_fields.hpp"
#include "sys/report/terminal.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace ibready {
namespace {

// The walk reports at least after every query, which takes a second at most.
constexpr Duration no_progress_limit = 5s;

std::map<uint64_t, std::string> load_node_names(const std::string& path) {
    constexpr size_t size_limit = size_t{64} << 20U;
    const FileText file = read_file_or_pipe(path, size_limit);
    if (file.error != 0 && !(file.error == ENOENT && path == setting_with_key("NodeNameMap")->default_value))
        throw UsageError(printable(path) + ": the node name map cannot be read: " + error_text(file.error));
    return parse_node_name_map(file.text, path);
}

// The ports to start from. The others become gaps.
std::vector<Port> starting_ports(const std::vector<Port>& ports, Scan& scan) {
    std::vector<Port> usable;
    for (const Port& port : ports) {
        if (port.omni_path)
            scan.gaps.push_back({Reason::unsupported, port.name() + " is Omni-Path"});
        else if (port.role_doubt || !port.reading.link.state)
            scan.gaps.push_back(link_fault(port));
        else
            usable.push_back(port);
    }
    return usable;
}

void walk_in_child(const Context& context, const std::vector<Port>& ports, const FabricOptions& options, Time deadline,
                   Scan& scan) {
    Loop loop;
    Terminal terminal;
    Time next_progress = now() + 1s;
    bool finished = false;
    const auto stop = [&](Reason reason, const std::string& unless_finished) {
        if (!finished)
            scan.gaps.push_back({reason, unless_finished});
        loop.stop();
    };
    Timer timer(loop,
                [&] { stop(Reason::stalled, now() >= deadline ? "the time ran out" : "the scan made no progress"); });
    timer.set(std::min(deadline, now() + no_progress_limit));

    const auto body = [&](const Channel& channel) {
        const auto send = [&](const std::optional<Scan>& part) {
            if (!channel.send(wire::pack(part)))
                throw std::system_error(errno, std::generic_category());
        };
        walk_fabric(ports, context.options.hops, options, send);
        send(std::nullopt);
    };
    const Child child(loop, body, [&](const std::optional<std::string>& message) {
        if (!message)
            return stop(Reason::unreadable, "the process that scans died");
        const auto part = wire::unpack<std::optional<Scan>>(*message);
        finished = !part;
        if (finished)
            return;
        scan.cables.insert(scan.cables.end(), part->cables.begin(), part->cables.end());
        scan.gaps.insert(scan.gaps.end(), part->gaps.begin(), part->gaps.end());
        timer.set(std::min(deadline, now() + no_progress_limit));
        if (context.options.quiet || now() < next_progress)
            return;
        const std::string progress = fmt::format("scanning: {} cables so far", scan.cables.size());
        terminal.has_live_line() ? terminal.show_live(progress) : terminal.print(progress);
        next_progress = now() + (terminal.has_live_line() ? 200ms : 5s);
    });
    loop.run();
}

int scan_status(const Scan& scan) {
    if (scan.gaps.empty())
        return exit_status::ok;
    const bool nothing_known =
        scan.cables.empty() &&
        std::all_of(scan.gaps.begin(), scan.gaps.end(), [](const Fault& gap) { return cannot_tell(gap.reason); });
    return nothing_known ? exit_status::cannot_tell : exit_status::not_ready;
}

} // namespace

int run_links(Context& context) {
    const Settings settings = without_rules(load_settings(context.options, context.host));
    const Time deadline = deadline_of(context, settings, forever);
    const FabricOptions options = fabric_options(context.tree, settings, 3, deadline);
    const auto names = load_node_names(settings.node_name_map);
    const Look look = look_once(context, settings, {}, deadline);

    Scan scan;
    const std::vector<Port> listed = listed_ports(context, settings, look.snapshot);
    if (listed.empty() && !look.assessment.passes())
        scan.gaps.push_back(look.assessment.cause.fault);
    else if (listed.empty())
        context.warn(look.assessment.line());
    if (const std::vector<Port> ports = starting_ports(listed, scan); !ports.empty())
        walk_in_child(context, ports, options, deadline, scan);

    for (Cable& cable : scan.cables)
        for (CableEnd* end : {&cable.from, &cable.to})
            if (names.contains(end->node_guid))
                end->name = names.at(end->node_guid);
    const bool json = context.options.format == Format::json;
    if (json && !scan.gaps.empty())
        context.warn(fmt::format("this scan is partial: {}: {}", code(scan.gaps[0].reason), scan.gaps[0].detail));
    return context.print(json ? links_json(scan) : links_text(scan)) ? scan_status(scan) : exit_status::not_ready;
}

} // namespace ibready
