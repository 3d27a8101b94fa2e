#include "core/output/listings.hpp"

#include "core/output/table.hpp"
#include "core/text.hpp"

#include <fmt/format.h>

namespace ibready {
namespace {

std::string end_label(const CableEnd& end) {
    return fmt::format("{}[{}]", end.name.value_or(end.description.value_or(format_guid(end.node_guid))), end.port);
}

std::string lid_label(const CableEnd& end) {
    return end.lid.value_or(0) == 0 ? "-" : std::to_string(end.lid.value_or(0));
}

// Ports side by side, as many as fit on a screen.
std::string counter_block(const std::vector<const PortCounters*>& ports, const std::string& title) {
    Row header{{title}};
    std::map<std::string, Row> by_name;
    for (const PortCounters* port : ports) {
        header.cells.push_back(fmt::format("{}:{}", port->device, port->port));
        for (const CounterValue& counter : port->values) {
            std::vector<std::string>& cells = by_name[counter.name].cells;
            cells.resize(ports.size() + 1, "-");
            cells[0] = counter.name;
            cells[header.cells.size() - 1] =
                counter.value ? std::to_string(*counter.value) : std::string(counter_state_name(counter.state));
        }
    }
    std::vector<Row> rows{header};
    for (const auto& [name, row] : by_name)
        rows.push_back(row);
    return render_table(rows, false);
}

} // namespace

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
        text += fmt::format("  {}: {}\n", code(gap.reason), printable(gap.detail));
    return text;
}

std::string counters_text(const std::vector<PortCounters>& ports, std::optional<Duration> window) {
    constexpr size_t ports_per_block = 4;
    const std::string title = window ? "CHANGE IN " + format_timespan(*window) : "TOTAL";
    std::vector<std::vector<const PortCounters*>> blocks;
    std::string notes;
    for (const PortCounters& port : ports) {
        if (port.fault) {
            notes += fmt::format("{}: {}\n", code(port.fault.reason), printable(port.fault.detail));
            continue;
        }
        if (blocks.empty() || blocks.back().size() == ports_per_block)
            blocks.emplace_back();
        blocks.back().push_back(&port);
    }
    std::vector<std::string> parts;
    parts.reserve(blocks.size() + 1);
    for (const auto& block : blocks)
        parts.push_back(counter_block(block, title));
    if (!notes.empty())
        parts.push_back(notes);
    return join(parts, "\n");
}

std::string_view counter_state_name(CounterValue::State state) {
    if (state == CounterValue::State::ok)
        return "ok";
    return state == CounterValue::State::reset ? "reset" : "saturated";
}

} // namespace ibready
