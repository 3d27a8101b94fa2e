#include "diag/status.hpp"

#include "diag/lint.hpp"
#include "diag/table.hpp"
#include "report/remarks.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

template <typename Number> std::string number_cell(const std::optional<Number>& value) {
    return value ? std::to_string(*value) : "-";
}

std::string state_cell(const Port& port) {
    if (port.reading.link.state)
        return state_name(*port.reading.link.state);
    return port.reading.fault.reason == Reason::stalled ? "stalled" : "?";
}

std::string interface_cell(const std::vector<Netdev>& netdevs) {
    if (netdevs.empty())
        return "-";
    return netdevs[0].name + (netdevs.size() > 1 ? format_text("+{}", netdevs.size() - 1) : "");
}

Row port_row(const Port& port, const Fault& fault) {
    const PortReading& reading = port.details;
    const std::optional<uint32_t> none;
    Row row{{port.name(), state_cell(port), port.omni_path ? "Omni-Path" : port.link_layer.value_or("InfiniBand"),
             reading.rate ? format_gbps(reading.rate->mbps) + " " + reading.rate->lanes : "-", number_cell(reading.mtu),
             number_cell(port.is_infiniband() ? port.reading.link.lid : none),
             number_cell(port.is_infiniband() ? port.reading.link.sm_lid : none),
             port.guid ? format_guid(*port.guid) : "-", port.pci.empty() ? "-" : port.pci,
             interface_cell(reading.netdevs.value_or(std::vector<Netdev>()))},
            fault ? Colour::bad : Colour::good};
    if (!port.counted())
        row.colour = Colour::muted;
    return row;
}

bool fits_screen(const std::vector<Row>& rows) {
    const std::vector<std::string> lines = split(render_table(rows, false), "\n");
    return std::ranges::all_of(lines, [](const std::string& line) { return line.size() <= screen_width; });
}

// Long device names can make the table too wide. Other cells are then abbreviated, step by step, until the table fits.
void fit_screen(std::vector<Row>& rows) {
    struct Abbreviation {
        size_t column;
        std::string_view prefix;
        std::string_view shorter;
    };
    const std::vector<std::vector<Abbreviation>> steps{
        {{2, "InfiniBand", "IB"}, {2, "Ethernet", "Eth"}, {2, "Omni-Path", "OPA"}},
        {{8, "0000:", ""}},
        {{7, "0x", ""}, {1, "ACTIVE_DEFER", "DEFER"}},
    };
    for (auto step = steps.begin(); step != steps.end() && !fits_screen(rows); ++step)
        for (Row& row : rows)
            for (const Abbreviation& abbreviation : *step)
                if (std::string& cell = row.cells[abbreviation.column]; cell.starts_with(abbreviation.prefix))
                    cell.replace(0, abbreviation.prefix.size(), abbreviation.shorter);
}

std::string paragraph(const std::string& text) { return wrap(printable(text), screen_width, 4); }

std::string partitions_of(const Port& port) {
    std::vector<std::string> keys;
    for (const PkeySlot& slot : port.details.partitions.value_or(std::vector<PkeySlot>()))
        keys.push_back(format_text("0x{:04x}{}", slot.pkey, slot.is_full_member() ? "" : " (limited)"));
    return port.details.partitions && keys.empty() ? "none" : enumerate(keys, screen_width);
}

// One line for a fact about all counted ports. Ports with the same value are listed together, to save space.
template <typename Describe>
std::string fact_line(const std::string& title, const Snapshot& snapshot, Describe describe) {
    std::map<std::string, std::vector<std::string>> ports;
    for (const Port& port : snapshot.ports)
        if (port.counted())
            ports[describe(port)].push_back(port.name());
    std::vector<std::string> facts;
    for (const auto& [fact, names] : ports)
        if (!fact.empty())
            facts.push_back(ports.size() == 1 ? fact : fact + " on " + enumerate(names, screen_width));
    return facts.empty() ? "" : paragraph(title + ": " + clip(join(facts, "; "), 4 * screen_width));
}

std::string fact_lines(const Snapshot& snapshot) {
    return fact_line("Firmware", snapshot,
                     [](const Port& port) { return excerpt(port.details.firmware.value_or("")); }) +
           fact_line("Partitions", snapshot, partitions_of) +
           fact_line("Subnet prefix", snapshot,
                     [](const Port& port) { return port.subnet_prefix ? format_guid(*port.subnet_prefix) : ""; });
}

// Adds the rules' hints for ports without a link. Groups with When=boot are included, since Neighbor= is often there.
void add_hints(const Settings& settings, std::vector<Port>& ports) {
    for (const Group& group : settings.all_groups())
        for (Port& port : ports)
            if (group.contains(port) && port.reading.link.is_physically_down())
                for (const auto& rule : group.rules)
                    if (const std::string hint = rule->hint_without_link(port); !hint.empty())
                        port.details.remarks.push_back({port.name(), hint});
}

std::string uncounted_notes(const Snapshot& snapshot) {
    const std::map<Role, std::string_view> explanations{
        {Role::ethernet, "the link layer is not InfiniBand"},
        {Role::management, "an NVSwitch or SMI management function, which does not lead to the cluster"},
        {Role::virtual_function, "a VF or sub-function whose parent is here too; name it in Ports= to count it"},
        {Role::ignored, "Ignore= matches"},
    };
    std::map<Role, std::vector<std::string>> names;
    for (const Port& port : snapshot.ports)
        if (!port.counted())
            names[port.role].push_back(port.name());
    std::string text;
    for (const auto& [role, ports] : names)
        text += paragraph(format_text("Not counted, {}: {} ({})", role_name(role), enumerate(ports, 3 * screen_width),
                                      explanations.at(role)));
    return text;
}

std::string fault_notes(const Snapshot& snapshot, const Assessment& assessment) {
    std::map<std::pair<Reason, std::string>, std::vector<std::string>> details;
    // Several groups may report the same fault, which is printed once.
    std::set<std::string> printed;
    const auto note = [&](const Fault& fault, const std::string& more) {
        // The verdict's advice also says how to accept the host as it is.
        const Fault& cause = assessment.cause.fault;
        const bool is_cause = fault.reason == cause.reason && fault.subject == cause.subject;
        const std::string advice((is_cause ? cause : fault).advice());
        if (fault && printed.insert(fault.message()).second)
            details[{fault.reason, advice}].push_back(fault.message() + more);
    };
    for (const Port& port : snapshot.ports) {
        const std::optional<int> phys = port.reading.link.phys_state;
        const Fault fault = assessment.fault_of(port);
        note(fault, fault.reason == Reason::no_link && phys ? " (" + phys_state_name(*phys) + ")" : "");
    }
    for (const PendingAdapter& adapter : snapshot.pending)
        note(adapter.fault, "");
    for (const GroupResult& group : assessment.groups)
        note(group.fault, "");
    note(assessment.cause.fault, "");

    std::string text;
    for (const auto& [kind, lines] : details) {
        const auto& [reason, advice] = kind;
        for (const std::string& line : lines)
            text += paragraph(format_text("{}: {}", reason_code(reason), line));
        text += wrap(format_text("  Try: {}", advice), screen_width, 7);
    }
    return text;
}

// Ports with the same remark share one note.
std::string remark_notes(const Snapshot& snapshot, const Assessment& assessment) {
    // A remark that repeats a fault is left out.
    std::set<std::string> shown;
    for (const Port& port : snapshot.ports)
        shown.insert(assessment.fault_of(port).message());
    std::vector<std::pair<std::string, std::vector<std::string>>> notes;
    std::map<std::string, size_t> note_with_text;
    for (const std::vector<Remark>& remarks : port_remarks(snapshot)) {
        for (const Remark& remark : remarks) {
            if (!shown.insert(remark.message()).second)
                continue;
            const auto [first, is_new] = note_with_text.emplace(remark.text, notes.size());
            if (is_new)
                notes.push_back({remark.message(), {}});
            else
                notes[first->second].second.push_back(remark.subject);
        }
    }
    std::string text;
    for (const auto& [remark, others] : notes)
        text +=
            paragraph("Note: " + remark + (others.empty() ? "" : "; the same for " + enumerate(others, screen_width)));
    return text;
}

std::string fabric_notes(const Port& port) {
    std::string text;
    const SubnetManager& sm = port.fabric.sm;
    std::vector<std::string> facts;
    if (sm.guid)
        facts = {"GUID " + format_guid(*sm.guid), sm_state_name(sm.state.value_or(-1)),
                 format_text("priority {}", sm.priority.value_or(0))};
    if (sm.round_trip)
        facts.push_back(format_text("round trip {:.2f} ms", to_seconds(*sm.round_trip) * 1000));
    if (!facts.empty())
        text += paragraph("SM of " + port.name() + ": " + join(facts, ", "));
    if (const auto& neighbor = port.fabric.neighbor)
        text +=
            paragraph(format_text("Neighbor of {}: {}[{}], GUID {}", port.name(), neighbor->description.value_or("?"),
                                  neighbor->port, format_guid(neighbor->node_guid)));
    return text;
}

} // namespace

std::string status_text(const Snapshot& snapshot, const Assessment& assessment, bool use_colour) {
    std::vector<Row> rows{{{"PORT", "STATE", "LAYER", "RATE Gb/s", "MTU", "LID", "SM LID", "GUID", "PCI", "IFACE"}}};
    for (const Port& port : snapshot.ports)
        rows.push_back(port_row(port, assessment.fault_of(port)));
    fit_screen(rows);

    std::string notes =
        fault_notes(snapshot, assessment) + uncounted_notes(snapshot) + remark_notes(snapshot, assessment);
    for (const std::string& note : assessment.notes)
        notes += paragraph("Settings: " + note);
    for (const Port& port : snapshot.ports)
        notes += fabric_notes(port);
    for (const GroupResult& group : assessment.groups)
        if (!group.name.empty())
            notes += paragraph(
                format_text("Group {}: {}/{} ports ready", group.name, group.ready.size(), group.wanted_ports));

    std::string verdict = wrap(assessment.line(), screen_width, 4);
    verdict.pop_back();
    return (snapshot.ports.empty() ? "" : render_table(rows, use_colour) + fact_lines(snapshot) + "\n") +
           (notes.empty() ? "" : notes + "\n") +
           paint(verdict, assessment.passes() ? Colour::good : Colour::bad, use_colour) + "\n";
}

CheckResult status_look(Session& session, const Settings& settings, const DetailRequest& request,
                        const WaitsOn& waits_on) {
    CheckResult look = check_host(session, settings, request, waits_on);
    add_hints(settings, look.snapshot.ports);
    look.assessment.notes = lint(settings, look.snapshot);
    if (!settings.skipped.empty())
        look.assessment.notes.push_back(describe_skipped(settings));
    return look;
}

int run_status(Session& session) {
    const CheckResult look = status_look(session, session.load_settings(), session.detail_request());
    if (session.options.format == Format::text)
        session.print(status_text(look.snapshot, look.assessment, wants_colour(STDOUT_FILENO)));
    else
        session.print_verdict(look.snapshot, look.assessment);
    return look.assessment.status();
}

} // namespace ib_ready
