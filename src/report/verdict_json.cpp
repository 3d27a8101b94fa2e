#include "report/verdict_json.hpp"

#include "report/json.hpp"
#include "report/remarks.hpp"

namespace ib_ready {

static Json sm_json(const SubnetManager& sm) {
    if (!sm.guid && !sm.round_trip)
        return {};
    return {{"guid", nullable(sm.guid, format_guid)},
            {"state", nullable(sm.state, sm_state_name)},
            {"priority", nullable(sm.priority)},
            {"round_trip_ms",
             nullable(sm.round_trip, [](Duration span) { return static_cast<double>(span.count()) / 1000; })}};
}

static Json pcie_json(const PciePath& path) {
    const Json uplink{
        {"pci", path.bridge}, {"width", path.slowest.width}, {"speed_gts", thousands(path.slowest.megatransfers)}};
    return {{"width", path.own.width},
            {"max_width", path.best.width},
            {"speed_gts", thousands(path.own.megatransfers)},
            {"max_speed_gts", thousands(path.best.megatransfers)},
            {"uplink", path.bridge.empty() ? Json() : uplink}};
}

static Json netdev_json(const Netdev& netdev) {
    return {{"name", netdev.name}, {"mtu", nullable(netdev.mtu)}, {"mode", nullable(netdev.mode)}};
}

static Json pkey_json(const PkeySlot& slot) {
    return {{"index", slot.index}, {"pkey", format_text("0x{:04x}", slot.pkey)}, {"full", slot.is_full_member()}};
}

static Json port_json(const Port& port, const Fault& fault, const std::vector<Remark>& remarks) {
    const Link& link = port.reading.link;
    const PortReading& details = port.details;
    return {{"device", port.device},
            {"port", port.number},
            {"link_layer", port.link_layer.value_or("InfiniBand")},
            {"state", nullable(link.state, state_name)},
            {"phys_state", nullable(link.phys_state, phys_state_name)},
            {"lid", nullable(link.lid)},
            {"sm_lid", nullable(link.sm_lid)},
            {"rate_gbps", nullable(details.rate, [](const Rate& rate) { return thousands(rate.mbps); })},
            {"counted", port.counted()},
            {"ready", port.counted() && !fault},
            {"reason", unless_empty(port.counted() ? reason_code(fault.reason) : role_name(port.role))},
            {"detail", unless_empty(fault.message())},
            {"advice", unless_empty(fault.advice())},
            {"width", nullable(details.rate, [](const Rate& rate) { return unless_empty(rate.lanes); })},
            {"mtu", nullable(details.mtu)},
            {"guid", nullable(port.guid, format_guid)},
            {"pci", unless_empty(port.pci)},
            {"pcie", nullable(details.pcie, pcie_json)},
            {"omni_path", port.omni_path},
            {"firmware", unless_empty(details.firmware.value_or(""))},
            {"board_id", unless_empty(details.board_id)},
            {"subnet_prefix", nullable(port.subnet_prefix, format_guid)},
            {"pkeys", details.partitions ? array_of(*details.partitions, pkey_json) : Json()},
            {"verbs_node", nullable(details.verbs_node)},
            {"interfaces", details.netdevs ? array_of(*details.netdevs, netdev_json) : Json()},
            {"sm", sm_json(port.fabric.sm)},
            {"neighbor", nullable(port.fabric.neighbor, end_json)},
            {"notes", array_of(remarks, [](const Remark& remark) { return remark.message(); })}};
}

static Json group_json(const GroupResult& group) {
    return {{"name", group.name},
            {"ready_ports", group.ready.size()},
            {"wanted_ports", group.wanted_ports},
            {"reason", unless_empty(reason_code(group.fault.reason))}};
}

std::string verdict_json(const Snapshot& snapshot, const Assessment& assessment) {
    const auto remarks = port_remarks(snapshot);
    Json ports = Json::array();
    for (size_t i = 0; i < snapshot.ports.size(); ++i)
        ports.push_back(port_json(snapshot.ports[i], assessment.fault_of(snapshot.ports[i]), remarks[i]));
    return document(
        {{"schema", schema},
         {"host", unless_empty(assessment.host)},
         {"version", IB_READY_VERSION},
         {"verdict", unless_empty(verdict_name(assessment.verdict))},
         {"reason", unless_empty(reason_code(assessment.reason()))},
         {"message", assessment.line()},
         {"advice", unless_empty(assessment.cause.fault.advice())},
         {"ready_ports", assessment.ready_ports},
         {"wanted_ports", assessment.wanted_ports},
         {"counted_ports", std::ranges::count_if(snapshot.ports, &Port::counted)},
         {"groups", array_of(assessment.groups, group_json)},
         {"pending", array_of(snapshot.pending, [](const PendingAdapter& adapter) { return adapter.name; })},
         {"settings_error", unless_empty(assessment.settings_error)},
         {"notes", assessment.notes},
         {"ports", std::move(ports)}});
}

} // namespace ib_ready
