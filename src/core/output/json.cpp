#include "core/output/json.hpp"

#include "core/output/remarks.hpp"

#include <nlohmann/json.hpp>

namespace ibready {
namespace {

#if NLOHMANN_JSON_VERSION_MAJOR == 3 && NLOHMANN_JSON_VERSION_MINOR < 9
using Json = nlohmann::json; // as on EL8; keys come sorted
#else
using Json = nlohmann::ordered_json;
#endif

constexpr int schema = 1;

// ASCII only, so that no terminal acts on foreign text. Invalid UTF-8 becomes U+FFFD.
std::string document(const Json& object) {
    return object.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

template <typename Value> Json nullable(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

template <typename Value, typename Convert> Json nullable(const std::optional<Value>& value, Convert convert) {
    return value ? Json(convert(*value)) : Json();
}

template <typename Item, typename Convert> Json array_of(const std::vector<Item>& items, Convert convert) {
    Json array = Json::array();
    for (const Item& item : items)
        array.push_back(convert(item));
    return array;
}

Json unless_empty(std::string_view text) {
    return text.empty() ? Json() : Json(std::string(text));
}

Json thousands(uint32_t value) {
    return value % 1000 == 0 ? Json(value / 1000) : Json(value / 1000.0);
}

Json end_json(const CableEnd& end) {
    return {{"description", nullable(end.name ? end.name : end.description)},
            {"node_description", nullable(end.description)},
            {"guid", format_guid(end.node_guid)},
            {"port_guid", format_guid(end.port_guid)},
            {"type", unless_empty(node_type_name(end.type))},
            {"port", end.port},
            {"lid", nullable(end.lid)}};
}

Json sm_json(const SubnetManager& sm) {
    if (!sm.guid && !sm.round_trip)
        return {};
    return {{"guid", nullable(sm.guid, format_guid)},
            {"state", nullable(sm.state, sm_state_name)},
            {"priority", nullable(sm.priority)},
            {"round_trip_ms",
             nullable(sm.round_trip, [](Duration span) { return static_cast<double>(span.count()) / 1000; })}};
}

Json pcie_json(const PcieLink& link) {
    return {{"width", link.width},
            {"max_width", link.max_width},
            {"speed_gts", thousands(link.megatransfers)},
            {"max_speed_gts", thousands(link.max_megatransfers)}};
}

Json netdev_json(const Netdev& netdev) {
    return {{"name", netdev.name}, {"mtu", nullable(netdev.mtu)}, {"mode", nullable(netdev.mode)}};
}

Json port_json(const Port& port, const Fault& fault, const std::vector<std::string>& remarks) {
    const Reading& reading = port.reading;
    const auto& netdevs = reading.netdevs;
    return {{"device", port.device},
            {"port", port.number},
            {"link_layer", port.link_layer.value_or("InfiniBand")},
            {"state", nullable(reading.link.state, state_name)},
            {"phys_state", nullable(reading.link.phys_state, phys_state_name)},
            {"lid", nullable(reading.link.lid)},
            {"sm_lid", nullable(reading.link.sm_lid)},
            {"rate_gbps", nullable(reading.rate, [](const Rate& rate) { return thousands(rate.mbps); })},
            {"counted", port.counted()},
            {"ready", port.counted() && !fault},
            {"reason", unless_empty(port.counted() ? code(fault.reason) : role_name(port.role))},
            {"detail", unless_empty(fault.detail)},
            {"advice", unless_empty(advice(fault.reason))},
            {"width", nullable(reading.rate, [](const Rate& rate) { return unless_empty(rate.lanes); })},
            {"mtu", nullable(reading.mtu)},
            {"guid", nullable(port.guid, format_guid)},
            {"pci", unless_empty(port.pci)},
            {"pcie", nullable(reading.pcie, pcie_json)},
            {"omni_path", port.omni_path},
            {"interfaces", netdevs ? array_of(*netdevs, netdev_json) : Json()},
            {"sm", sm_json(port.fabric.sm)},
            {"neighbor", nullable(port.fabric.neighbor, end_json)},
            {"notes", remarks}};
}

Json group_json(const GroupResult& group) {
    return {{"name", group.name},
            {"ready_ports", group.ready_ports},
            {"wanted_ports", group.wanted_ports},
            {"reason", unless_empty(code(group.fault.reason))}};
}

Json fault_json(const Fault& fault) {
    return {{"reason", unless_empty(code(fault.reason))}, {"detail", fault.detail}};
}

Json cable_json(const Cable& cable) {
    return {{"from", end_json(cable.from)},
            {"to", end_json(cable.to)},
            {"state", state_name(cable.state)},
            {"rate_gbps", nullable(cable.mbps, thousands)},
            {"hops", cable.hops}};
}

Json port_counters_json(const PortCounters& port) {
    Json counters = Json::object();
    for (const CounterValue& counter : port.values)
        counters[counter.name] = {{"value", nullable(counter.value)},
                                  {"state", unless_empty(counter_state_name(counter.state))}};
    return {{"device", port.device},
            {"port", port.port},
            {"counters", counters},
            {"reason", unless_empty(code(port.fault.reason))}};
}

Json section_json(const Section& section) {
    const auto assignment_json = [](const Assignment& assignment) -> Json {
        return {
            {"key", unless_empty(assignment.setting->key)}, {"value", assignment.value}, {"origin", assignment.origin}};
    };
    return {{"section", unless_empty(section_title(section.kind))},
            {"name", section.name},
            {"settings", array_of(section.assignments, assignment_json)}};
}

} // namespace

std::string verdict_json(const Snapshot& snapshot, const Assessment& assessment) {
    const auto remarks = port_remarks(snapshot);
    Json ports = Json::array();
    for (size_t i = 0; i < snapshot.ports.size(); ++i)
        ports.push_back(port_json(snapshot.ports[i], assessment.port_faults[i], remarks[i]));
    return document(
        {{"schema", schema},
         {"verdict", unless_empty(verdict_name(assessment.verdict))},
         {"reason", unless_empty(code(assessment.reason()))},
         {"message", assessment.line()},
         {"advice", unless_empty(advice(assessment.reason()))},
         {"ready_ports", assessment.ready_ports},
         {"wanted_ports", assessment.wanted_ports},
         {"groups", array_of(assessment.groups, group_json)},
         {"pending", array_of(snapshot.pending, [](const PendingAdapter& adapter) { return adapter.name; })},
         {"ports", std::move(ports)}});
}

std::string links_json(const Scan& scan) {
    return document({{"schema", schema},
                     {"partial", !scan.gaps.empty()},
                     {"gaps", array_of(scan.gaps, fault_json)},
                     {"links", array_of(scan.cables, cable_json)}});
}

std::string counters_json(const std::vector<PortCounters>& ports, std::optional<Duration> window) {
    return document({{"schema", schema},
                     {"window_seconds", nullable(window, to_seconds)},
                     {"ports", array_of(ports, port_counters_json)}});
}

std::string config_json(const std::vector<Section>& sections) {
    return document({{"schema", schema}, {"sections", array_of(sections, section_json)}});
}

} // namespace ibready
