// --probe: one port after another, so that they do not slow each other.
#include "diag/probe.hpp"

#include "diag/diag.hpp"
#include "report/json.hpp"
#include "rules/rule.hpp"

namespace {

// Four digits are more than any of these measurements is good for.
double rounded(double value) { return std::stod(fmt::format("{:.4g}", value)); }

std::string path_text(const ProbedPath& path) {
    std::string text = fmt::format("  To {}: the SA promises MTU {} at {} Gb/s", printable(path.to), path.promised.mtu,
                                   format_gbps(path.promised.mbps));
    if (path.working_mtu)
        text += path.working_mtu == 0U ? "; nothing arrives" : fmt::format("; MTU {} works", *path.working_mtu);
    if (path.gbps)
        text += fmt::format(", at {:g} Gb/s", rounded(*path.gbps));
    return text + "\n";
}

bool has_passed(const Probe& probe, const std::string& step) { return !probe.fault || &step != &probe.steps.back(); }

std::string probe_text(const Probe& probe) {
    std::vector<std::string> steps;
    for (const std::string& step : probe.steps)
        steps.push_back(step + (has_passed(probe, step) ? " ok" : " FAILED"));
    std::string text = wrap("  Steps: " + join(steps, ", "), screen_width, 4);
    if (!probe.sizes.empty()) {
        std::vector<Row> rows{{{"", "BYTES", "ROUND TRIP us", "Gb/s"}}};
        for (const SizeTiming& size : probe.sizes)
            rows.push_back({{"", std::to_string(size.bytes), fmt::format("{:.1f}", size.round_trip_us),
                             fmt::format("{:g}", rounded(size.gbps))}});
        text += "  To itself, which turns round inside the adapter, and so measures it and PCIe but no cable:\n" +
                render_table(rows, false);
    }
    for (const ProbedPath& path : probe.paths)
        text += path_text(path);
    for (const std::string& note : probe.notes)
        text += wrap("  Note: " + printable(note), screen_width, 4);
    if (probe.fault)
        text +=
            wrap(fmt::format("  {}: {}", code(probe.fault.reason), printable(probe.fault.detail)), screen_width, 4) +
            wrap(fmt::format("  Try: {}", advice(probe.fault.reason)), screen_width, 7);
    return text;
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
            {"reason", unless_empty(code(probe.fault.reason))},
            {"detail", unless_empty(probe.fault.detail)},
            {"steps", array_of(probe.steps, step_json)},
            {"sizes", array_of(probe.sizes, size_json)},
            {"paths", array_of(probe.paths, path_json)},
            {"notes", probe.notes}};
}

// From the next port on, so that each cable carries traffic both ways.
std::vector<Port> partners_of(const std::vector<Port>& ports, size_t index) {
    std::vector<Port> partners;
    for (size_t step = 1; step < ports.size(); ++step)
        if (const Port& other = ports[(index + step) % ports.size()];
            !link_fault(other) && other.guid && !other.omni_path)
            partners.push_back(other);
    return partners;
}

std::set<Peer> peers_of(const Settings& settings, const Port& port) {
    std::set<Peer> peers;
    for (const Rule* rule : rules_for(settings, &port))
        for (const Peer& peer : rule->questions().peers)
            peers.insert({peer.is_guid, peer.value});
    return peers;
}

Probe probe_in_child(Session& session, const ProbeOrder& order, Time deadline) {
    Probe probe;
    probe.fault = link_fault(order.port);
    if (!probe.fault) {
        const auto work = [&](const Channel& channel) {
            probe_port(order, [&](const Probe& found) { channel.send(wire::pack(found)); });
        };
        const Fault end = run_in_child(session.loop, deadline, work, [&](const std::string& message) {
            probe = wire::unpack<Probe>(message);
            session.logger.show_live(printable(order.port.name()) + ": " +
                                     (probe.steps.empty() ? "" : probe.steps.back()));
        });
        session.logger.show_live("");
        if (end && probe.steps.empty())
            probe.steps.emplace_back("node");
        if (end && !probe.fault)
            probe.fault = {end.reason, "the probe of " + order.port.name() + " did not end: " + end.detail};
    }
    probe.steps.insert(probe.steps.begin(), "link");
    return probe;
}

} // namespace

int run_probe(Session& session) {
    const Settings given = session.load_settings();
    const Settings settings = without_rules(given);
    const Time deadline = deadline_of(session.options, settings, forever);
    const FabricOptions fabric = session.fabric_options(settings, 1, deadline);
    const Look look = look_at_every_port(session, settings, {}, look_limit);
    const std::vector<Port> ports = listed_ports(session.options, settings, look.snapshot);
    const bool is_text = session.options.format == Format::text;
    // Many ports get less time each.
    const Duration span = std::clamp<Duration>(Duration(600ms) / std::max<size_t>(ports.size(), 1), 20ms, 200ms);

    // A port that is down matters only if the host needs it.
    Fault worst = look.assessment.passes() ? Fault{} : look.assessment.cause.fault;
    size_t passed = 0;
    Json list = Json::array();
    for (size_t i = 0; i < ports.size(); ++i) {
        const Port& port = ports[i];
        const std::string title = fmt::format("{} ({} of {})", printable(port.name()), i + 1, ports.size());
        if (is_text)
            session.print(title + "\n");
        else if (!session.logger.has_live_line())
            session.logger.print("probing " + title);
        const Probe probe =
            probe_in_child(session, {port, partners_of(ports, i), peers_of(given, port), span, fabric}, deadline);
        if (is_text)
            session.print(probe_text(probe) + "\n");
        list.push_back(probe_json(port, probe));
        passed += probe.fault ? 0 : 1;
        if (port.is_up() || port.reading.fault)
            keep_worst(worst, probe.fault);
    }

    const std::string count = fmt::format("{}/{} ports passed the probe", passed, ports.size());
    const std::string line = ports.empty() ? look.assessment.line()
                             : worst ? fmt::format("{}: {} ({})", code(worst.reason), printable(worst.detail), count)
                                     : "ready: " + count;
    const int status = session.print(is_text ? line + "\n"
                                             : document({{"schema", schema},
                                                         {"reason", unless_empty(code(worst.reason))},
                                                         {"message", line},
                                                         {"ports", list}}));
    return status == exit_status::ok ? status_for(worst.reason) : status;
}
