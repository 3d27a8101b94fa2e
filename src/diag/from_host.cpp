// --print-config --from-host: a drop-in that pins what a healthy host has now.
#include "diag/diag.hpp"

// A glob for the text that any settings file can hold, whatever the firmware put into it.
static std::string literal_glob(const std::string& text) {
    std::string glob = glob_escape(text);
    std::ranges::replace_if(
        glob,
        [](char letter) {
            return letter < ' ' || letter > '~' || std::string_view("\"'#;").find(letter) != std::string_view::npos;
        },
        '?');
    return glob;
}

static std::string port_selector(const Port& port, const Snapshot& snapshot) {
    if (port.pci.empty())
        return printable(port.name());
    const auto shares_function = [&](const Port& other) {
        return other.device == port.device && other.number != port.number;
    };
    const bool several = std::ranges::any_of(snapshot.ports, shares_function);
    return "pci:" + port.pci + (several ? fmt::format(":{}", port.number) : "");
}

static std::string preamble(const Snapshot& snapshot, const HostIdentity& host) {
    std::string text = fmt::format("# The InfiniBand ports of {}. Save as /etc/ib-ready.conf.d/NAME.conf.\n",
                                   printable(host.short_name));
    for (const Port& port : snapshot.ports)
        if (const Fault fault = link_fault(port); port.counted() && fault)
            text += fmt::format("# Left out: {}\n", printable(fault.detail));
    for (const std::vector<std::string>& remarks : port_remarks(snapshot))
        for (const std::string& remark : remarks)
            text += fmt::format("# Check before pinning: {}\n", printable(remark));
    for (const Port& port : snapshot.ports)
        if (const Fault fault = port.fabric.verbs_outcome.value_or(Fault{}))
            text += fmt::format("# Without Verbs=yes: {}\n", printable(fault.detail));
    for (const PendingAdapter& adapter : snapshot.pending)
        text += fmt::format("# Left out: {}\n", printable(adapter.fault.detail));
    return text;
}

static std::string name_part(const std::string& text) {
    std::string name = lower(text.substr(0, 40));
    std::ranges::replace_if(
        name, [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); }, '-');
    return name;
}

static std::string rate_line(uint32_t mbps) { return mbps == 0 ? "" : fmt::format("MinRate={}\n", format_gbps(mbps)); }

static uint32_t rate_of(const Port& port) { return port.details.rate ? port.details.rate->mbps : 0; }

static bool can_pin(const Port& port) { return port.counted() && !link_fault(port); }

static bool has_verbs(const Port& port) { return port.fabric.verbs_outcome && !*port.fabric.verbs_outcome; }

static std::string verbs_line(bool holds) { return holds ? "Verbs=yes\n" : ""; }

// One group for each port with its present neighbor, limited to this host.
static std::string pinned_cabling(const Snapshot& snapshot, const HostIdentity& host) {
    std::string text = preamble(snapshot, host);
    for (const Port& port : snapshot.ports) {
        const auto& neighbor = port.fabric.neighbor;
        if (!can_pin(port) || !neighbor)
            continue;
        // By GUID, since unmanaged switches all have the same description.
        text += fmt::format("\n[Require cable-{}]\nHost={}\nPorts={}\nMinPorts=1\n{}# {}[{}]\nNeighbor={}[{}]\n",
                            name_part(port.name()), literal_glob(host.short_name), port_selector(port, snapshot),
                            rate_line(rate_of(port)) + verbs_line(has_verbs(port)),
                            printable(neighbor->description.value_or("")), neighbor->port,
                            format_guid(neighbor->node_guid), neighbor->port);
    }
    return text;
}

std::string pinned_ports(const Snapshot& snapshot, const HostIdentity& host) {
    std::map<uint32_t, std::vector<std::string>, std::greater<>> by_rate;
    std::set<uint32_t> rates_without_verbs;
    for (const Port& port : snapshot.ports) {
        if (can_pin(port))
            by_rate[rate_of(port)].push_back(port_selector(port, snapshot));
        if (can_pin(port) && !has_verbs(port))
            rates_without_verbs.insert(rate_of(port));
    }

    const std::string limit =
        host.product.empty()
            ? "# This host has no DMI product name.\nHost=" + literal_glob(host.short_name)
            : "# Every host that reports this name must then have these ports.\nProduct=" + literal_glob(host.product);
    std::string text = preamble(snapshot, host);
    for (const auto& [mbps, selectors] : by_rate) {
        text += fmt::format("\n[Require ports-{}g]\n{}\n", format_gbps(mbps), limit);
        for (const std::string& selector : selectors)
            text += "Ports=" + selector + "\n";
        text += fmt::format("MinPorts={}\n{}{}", selectors.size(), rate_line(mbps),
                            verbs_line(!rates_without_verbs.contains(mbps)));
    }
    return text;
}

// In a look of its own, since a port that fails it can still be pinned.
static void add_verbs_outcomes(Session& session, const Settings& given, Snapshot& snapshot) {
    Settings settings = without_rules(given);
    apply_value(*setting_with_key("Verbs"), "yes", settings, settings.groups.emplace_back());
    const Look look = look_at_every_port(session, settings, {}, now() + look_limit);
    for (Port& port : snapshot.ports)
        for (const Port& tested : look.snapshot.ports)
            if (can_pin(port) && tested.counted() && tested.id() == port.id())
                port.fabric.verbs_outcome = look.assessment.fault_of(tested);
}

int run_from_host(Session& session) {
    Settings settings = without_rules(session.load_settings());
    if (session.options.cabling)
        apply_value(*setting_with_key("Neighbor"), "*", settings, settings.groups.emplace_back());
    Look look = look_at_every_port(session, settings, {.rate = true}, look_limit);

    const std::vector<Port>& ports = look.snapshot.ports;
    for (const Port& port : ports) {
        // A drop-in that silently lacks a working port would pass a host without it.
        Fault fault = look.assessment.fault_of(port);
        if (can_pin(port) && port.details.fault)
            fault = {port.details.fault.reason, "reading the rate of " + port.name() + " " + port.details.fault.detail};
        if (fault && (can_pin(port) || fault.reason == Reason::stalled || cannot_tell(fault.reason))) {
            session.warn("cannot pin this host: " + std::string(code(fault.reason)) + ": " + fault.detail);
            return status_for(fault.reason);
        }
    }
    if (std::ranges::none_of(ports, can_pin)) {
        session.warn("this host has no ready port to pin: " + look.assessment.line());
        return exit_status::not_ready;
    }
    if (session.tree.is_live())
        add_verbs_outcomes(session, settings, look.snapshot);
    const auto pinned = session.options.cabling ? pinned_cabling : pinned_ports;
    return session.print(pinned(look.snapshot, session.host));
}
