#include "report/remarks.hpp"

namespace ib_ready {

constexpr unsigned ipoib_header = 4;
// A few link losses are normal, because switches and drivers get restarted.
constexpr uint64_t many_link_losses = 10;

// Returns 0 unless the port is up, because drivers report a meaningless rate for a port that is down.
static uint32_t working_rate(const Port& port) {
    return port.counted() && port.is_up() && port.details.rate ? port.details.rate->mbps : 0;
}

static std::vector<Remark> hardware_remarks(const Port& port, const std::set<std::string>& firmware_of_board) {
    const PortReading& reading = port.details;
    std::vector<Remark> remarks;
    if (firmware_of_board.size() > 1)
        remarks.push_back({"", format_text("the firmware differs between adapters{}: {}",
                                           reading.board_id.empty() ? "" : " of board " + excerpt(reading.board_id),
                                           enumerate({firmware_of_board.begin(), firmware_of_board.end()}, 100))});
    if (const std::string shortfall = reading.pcie ? reading.pcie->shortfall() : ""; !shortfall.empty())
        remarks.push_back({port.name(), shortfall});
    if (const auto losses = reading.counters.find("link_downed");
        losses != reading.counters.end() && losses->second >= many_link_losses)
        remarks.push_back(
            {port.name(), format_text("has lost its link {} times since its counters were reset", losses->second)});
    std::vector<std::string> saturated;
    for (const std::string name : link_error_counters)
        if (has_saturated(reading.counters, name))
            saturated.push_back(name);
    if (!saturated.empty())
        remarks.push_back({port.name(), "has saturated error counters, which count no more: " + join(saturated, ", ")});
    return remarks;
}

static std::vector<Remark> link_remarks(const Port& port, uint32_t fastest) {
    const PortReading& reading = port.details;
    std::vector<Remark> remarks = reading.remarks;
    if (const uint32_t rate = working_rate(port); rate > 0 && rate < fastest)
        remarks.push_back({port.name(), format_text("runs at {} Gb/s, slower than its siblings at {} Gb/s",
                                                    format_gbps(rate), format_gbps(fastest))});
    else if (rate > 0 && reading.rate->lanes.starts_with("1X"))
        remarks.push_back({port.name(), "runs on one lane, which often means a bad cable"});
    if (reading.fault.reason == Reason::stalled)
        remarks.push_back({port.name(), "does not answer a query, so some of its values are missing"});
    if (port.vpd_unread)
        remarks.push_back({"", "VPD went unread, so an NVSwitch management port that has a PCI slot to itself would be "
                               "counted; a run as root reads it, and records it for all users"});
    // Omni-Path is skipped, since its real MTU is larger than any that verbs can report.
    if (!port.is_up() || !reading.mtu || !reading.netdevs || port.omni_path)
        return remarks;
    for (const Netdev& netdev : *reading.netdevs)
        if (netdev.mode == "datagram" && netdev.mtu.value_or(0) + ipoib_header > *reading.mtu)
            remarks.push_back(
                {"", format_text("{} has MTU {}, but {} with MTU {} carries only {} in datagram mode", netdev.name,
                                 netdev.mtu.value_or(0), port.name(), *reading.mtu, *reading.mtu - ipoib_header)});
    return remarks;
}

// Groups the counted ports by system GUID. Omni-Path is left out, because all its cards in a host may report the same
// GUID.
static std::map<uint64_t, std::vector<const Port*>> ports_by_card(const Snapshot& snapshot) {
    std::map<uint64_t, std::vector<const Port*>> cards;
    for (const Port& port : snapshot.ports)
        if (const uint64_t guid = port.details.system_guid.value_or(0);
            guid != 0 && port.counted() && !port.omni_path && !port.pci.empty())
            cards[guid].push_back(&port);
    return cards;
}

static std::string socket_direct_remark(const std::vector<const Port*>& card) {
    std::set<std::string> slots;
    std::vector<std::string> names;
    for (const Port* port : card) {
        slots.insert(pci_slot(port->pci));
        names.push_back(port->name());
    }
    return slots.size() < 2 ? ""
                            : enumerate(names, 100) + " are one card in several PCI slots, as with Socket Direct; "
                                                      "MinPorts= counts them all, though they may share a cable";
}

std::vector<std::vector<Remark>> port_remarks(const Snapshot& snapshot) {
    uint32_t fastest = 0;
    // Versions are grouped by board, because each adapter model has its own series of firmware versions.
    std::map<std::string, std::set<std::string>> firmware;
    for (const Port& port : snapshot.ports) {
        fastest = std::max(fastest, working_rate(port));
        if (port.counted() && !port.details.firmware.value_or("").empty())
            firmware[port.details.board_id].insert(excerpt(*port.details.firmware));
    }
    std::vector<std::vector<Remark>> remarks;
    remarks.reserve(snapshot.ports.size());
    for (const Port& port : snapshot.ports) {
        remarks.push_back(link_remarks(port, fastest));
        if (port.counted())
            append(remarks.back(), hardware_remarks(port, firmware[port.details.board_id]));
    }
    for (const auto& [guid, card] : ports_by_card(snapshot))
        if (const std::string remark = socket_direct_remark(card); !remark.empty())
            for (const Port* port : card)
                remarks[static_cast<size_t>(port - snapshot.ports.data())].push_back({"", remark});
    return remarks;
}

} // namespace ib_ready
