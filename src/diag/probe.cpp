
#include "diag/probe.hpp"

#include "diag/listing.hpp"
#include "diag/probe_port.hpp"
#include "diag/table.hpp"
#include "gate/timing.hpp"
#include "os/run_in_child.hpp"
#include "report/json.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

// Rounds to four significant digits, which is more precise than the measurements.
double rounded(double value) { return std::stod(format_text("{:.4g}", value)); }

std::string path_text(const ProbedPath& path) {
    std::string text = format_text("  To {}: the SA promises MTU {} at {} Gb/s", printable(path.to), path.promised.mtu,
                                   format_gbps(path.promised.mbps));
    if (path.working_mtu)
        text += path.working_mtu == 0U ? "; nothing arrives" : format_text("; MTU {} works", *path.working_mtu);
    if (path.gbps)
        text += format_text(", at {:g} Gb/s", rounded(*path.gbps));
    return text + "\n";
}

bool has_passed(const Probe& probe, const std::string& step) { return !probe.fault || &step != &probe.steps.back(); }

// A no-verbs fault gets no advice, since its text says what to do.
std::string_view probe_advice(const Probe& probe) {
    if (probe.fault.reason != Reason::no_traffic)
        return probe.fault.reason == Reason::no_verbs ? "" : probe.fault.advice();
    return probe.paths.empty() ? "look for firmware or IOMMU errors in dmesg"
                               : "check both cables and the switch ports on the way (ibtracert, ib-ready --counters)";
}

std::string probe_text(const Port& port, const Probe& probe) {
    std::vector<std::string> steps;
    for (const std::string& step : probe.steps)
        steps.push_back(step + (has_passed(probe, step) ? " ok" : " FAILED"));
    std::string text = steps.empty() ? "" : wrap("  Steps: " + join(steps, ", "), screen_width, 4);
    if (!probe.sizes.empty()) {
        std::vector<Row> rows{{{"", "BYTES", "ROUND TRIP us", "Gb/s"}}};
        for (const SizeTiming& size : probe.sizes)
            rows.push_back({{"", std::to_string(size.bytes), format_text("{:.1f}", size.round_trip_us),
                             format_text("{:g}", rounded(size.gbps))}});
        text += port.omni_path
                    ? "  To itself, which the driver copies, and so measures neither adapter nor cable:\n"
                    : "  To itself, which turns round inside the adapter, and so measures it and PCIe but no cable:\n";
        text += render_table(rows, false);
    }
    for (const ProbedPath& path : probe.paths)
        text += path_text(path);
    for (const std::string& note : probe.notes)
        text += wrap("  Note: " + printable(note), screen_width, 4);
    if (probe.fault)
        text += wrap(format_text("  {}: {}", reason_code(probe.fault.reason), printable(probe.fault.message())),
                     screen_width, 4);
    if (const std::string_view advice = probe_advice(probe); !advice.empty())
        text += wrap(format_text("  Try: {}", advice), screen_width, 7);
    return text + "\n";
}

Json size_json(const SizeTiming& size) {
    return {{"bytes", size.bytes}, {"round_trip_us", rounded(size.round_trip_us)}, {"gbps", rounded(size.gbps)}};
}

Json path_json(const ProbedPath& path) {
    return {{"to", path.to},
            {"mtu", path.promised.mtu == 0 ? Json() : Json(path.promised.mtu)},
            {"rate_gbps", path.promised.mbps == 0 ? Json() : thousands(path.promised.mbps)},
            {"working_mtu", nullable(path.working_mtu)},
            {"gbps", nullable(path.gbps, rounded)}};
}

Json probe_json(const Port& port, const Probe& probe) {
    const auto step_json = [&](const std::string& step) {
        return Json{{"name", step}, {"ok", has_passed(probe, step)}};
    };
    return {{"device", port.device},
            {"port", port.number},
            {"reason", unless_empty(reason_code(probe.fault.reason))},
            {"detail", unless_empty(probe.fault.message())},
            {"steps", array_of(probe.steps, step_json)},
            {"sizes", array_of(probe.sizes, size_json)},
            {"paths", array_of(probe.paths, path_json)},
            {"notes", probe.notes}};
}

// The list starts at the port after `port`, so that each cable carries traffic both ways. VFs with the same LID are
// left out, since they share the cable.
std::vector<Port> partners_of(const std::vector<Port>& working, const Port& port) {
    std::vector<Port> partners = working;
    std::rotate(partners.begin(), std::ranges::find(partners, port.id(), &Port::id), partners.end());
    std::erase_if(partners,
                  [&](const Port& other) { return !other.guid || other.reading.link.lid == port.reading.link.lid; });
    return partners;
}

std::set<Peer> peers_of(const Settings& settings, const Port& port) {
    std::set<Peer> peers;
    for (const Rule* rule : rules_for(settings, &port))
        for (const Peer& peer : rule->questions().peers)
            peers.insert({peer.is_guid, peer.value});
    return peers;
}

Probe run_until_deadline(Session& session, decltype(probe_loopback) part, const ProbeRequest& request) {
    Probe found;
    Time last_message_at = time_since_start();
    const auto work = [&](const Channel& channel) {
        part(request, [&](const Probe& so_far) { channel.send(wire::pack(so_far)); });
    };
    const auto show = [&](const std::string& message) {
        found = wire::unpack<Probe>(message);
        last_message_at = time_since_start();
        session.logger.show_live(printable(request.port.name()) + ": " +
                                 (found.steps.empty() ? "" : found.steps.back()));
    };
    const Fault out_of_time{
        .reason = Reason::no_resources, .text = "the time ran out", .own_advice = "give a longer --timeout"};
    Fault end = time_since_start() < request.fabric.deadline
                    ? run_in_child(session.loop, request.fabric.deadline, work, show)
                    : out_of_time;
    session.logger.show_live("");
    // A port that was still making progress at the deadline has not stalled.
    constexpr Duration longest_step = 1s;
    if (end.reason == Reason::stalled && time_since_start() < last_message_at + longest_step)
        end = out_of_time;
    if (end && found.steps.empty())
        found.steps.emplace_back("start");
    if (end && !found.fault)
        found.fault =
            fault_about(request.port.name(), end.reason, "did not finish the probe: " + end.text, end.own_advice);
    return found;
}

// Runs one part of a probe, unless `probe` has failed already, and prints the heading and the result.
Probe run_part(Session& session, decltype(probe_loopback) part, const ProbeRequest& request, const std::string& title,
               Probe probe) {
    const bool is_text = session.options.format == Format::text;
    const std::string name = printable(request.port.name());
    if (is_text)
        session.print(name + title + "\n");
    else if (!session.logger.has_live_line())
        session.logger.print("probing " + name + title);
    if (!probe.fault)
        probe.add(run_until_deadline(session, part, request));
    if (is_text)
        session.print(probe_text(request.port, probe));
    return probe;
}

// All loopback tests come first, so that no port is blamed for a broken partner.
std::vector<Probe> probe_ports(Session& session, const Settings& settings, const std::vector<Port>& ports) {
    ProbeRequest request;
    // Each measurement is shorter on a host with more ports, so that the whole probe stays quick.
    request.span = std::clamp<Duration>(Duration(600ms) / std::max<size_t>(ports.size(), 1), 20ms, 200ms);
    request.fabric = {session.options.sysfs_root, {}, 1, deadline_of(session.options, settings, forever)};
    std::vector<Probe> probes;
    std::vector<Port> working;
    for (const Port& port : ports) {
        request.port = port;
        probes.push_back(run_part(session, probe_loopback, request,
                                  format_text(" ({} of {})", probes.size() + 1, ports.size()),
                                  {.steps = {"link"}, .fault = link_fault(port)}));
        if (!probes.back().fault && !port.omni_path)
            working.push_back(port);
    }
    for (size_t i = 0; i < ports.size(); ++i) {
        if (probes[i].fault || ports[i].omni_path)
            continue;
        request.port = ports[i];
        request.partners = partners_of(working, ports[i]);
        request.peers = peers_of(settings, ports[i]);
        if (!request.partners.empty() || !request.peers.empty())
            probes[i].add(run_part(session, probe_paths, request, " across the switch", {}));
    }
    return probes;
}

} // namespace

int run_probe(Session& session) {
    const Settings given = session.load_settings();
    Settings settings = without_rules(given);
    for (size_t i = 0; i < given.groups.size(); ++i) {
        settings.groups[i].min_ports = given.groups[i].min_ports;
        settings.groups[i].has_explicit_min_ports = given.groups[i].has_explicit_min_ports;
    }
    const CheckResult look = look_at_every_port(session, settings, {}, check_limit);
    const std::vector<Port> ports = ports_of(listed_group(session.options, settings), look.snapshot);
    const std::vector<Probe> probes = probe_ports(session, given, ports);

    Fault worst = look.assessment.passes() ? Fault{} : look.assessment.cause.fault;
    Json list = Json::array();
    for (size_t i = 0; i < ports.size(); ++i) {
        list.push_back(probe_json(ports[i], probes[i]));
        // A port that is down matters only if the host needs the port, which the assessment covers.
        if (ports[i].is_up() || ports[i].reading.fault)
            keep_worst(worst, probes[i].fault);
    }
    const std::string count =
        format_text("{}/{} ports passed the probe",
                    std::ranges::count_if(probes, [](const Probe& probe) { return !probe.fault; }), ports.size());
    std::string line = worst ? format_text("{}: {} ({})", reason_code(worst.reason), printable(worst.message()), count)
                             : "ready: " + count;
    if (ports.empty())
        line = look.assessment.line();
    const Json json{
        {"schema", schema}, {"reason", unless_empty(reason_code(worst.reason))}, {"message", line}, {"ports", list}};
    const int status = session.print(session.options.format == Format::json ? document(json) : line + "\n");
    return status == exit_status::ok ? status_for(worst.reason) : status;
}

} // namespace ib_ready
