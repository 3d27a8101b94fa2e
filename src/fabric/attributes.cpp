#include "fabric/attributes.hpp"

#include <endian.h>
#include <infiniband/sa.h>

namespace ib_ready {

// Reads CapabilityMask2 and LinkSpeedExtActive2 by offset, since libibmad names the XDR fields only from version 49.
static bool runs_at_xdr(const Reply& port_info, const Reply& capabilities) {
    constexpr uint32_t has_second_mask = 0x8000;
    constexpr unsigned has_second_speeds = 0x08;
    return (capabilities.field(IB_PORT_CAPMASK_F) & has_second_mask) != 0 &&
           (capabilities.data[60] & has_second_speeds) != 0 && ((port_info.data[56] >> 5U) & 3U) == 1;
}

static uint32_t lane_mbps(const Reply& port_info, const Reply& capabilities) {
    constexpr uint32_t has_extended_speeds = 0x4000;
    static const std::map<uint32_t, uint32_t> basic{{1, 2500}, {2, 5000}, {4, 10000}};
    static const std::map<uint32_t, uint32_t> extended{{1, 14000}, {2, 25000}, {4, 50000}, {8, 100000}};
    if (runs_at_xdr(port_info, capabilities))
        return 200000;
    if (const uint32_t speed = port_info.field(IB_PORT_LINK_SPEED_EXT_ACTIVE_F);
        speed != 0 && (capabilities.field(IB_PORT_CAPMASK_F) & has_extended_speeds) != 0)
        return extended.contains(speed) ? extended.at(speed) : 0;
    const uint32_t speed = port_info.field(IB_PORT_LINK_SPEED_ACTIVE_F);
    return basic.contains(speed) ? basic.at(speed) : 0;
}

Query directed_query(unsigned attribute, const Route& route, unsigned modifier) {
    return {IB_SMI_DIRECT_CLASS, attribute, modifier, route};
}

CableEnd cable_end_of(const Reply& node_info) {
    CableEnd end;
    end.node_guid = node_info.field64(IB_NODE_GUID_F);
    end.port_guid = node_info.field64(IB_NODE_PORT_GUID_F);
    const uint32_t type = node_info.field(IB_NODE_TYPE_F);
    end.type = type == IB_NODE_SWITCH || type == IB_NODE_ROUTER ? static_cast<NodeType>(type) : NodeType::ca;
    end.port = static_cast<int>(node_info.field(IB_NODE_LOCAL_PORT_F));
    return end;
}

std::optional<std::string> description_of(const Reply& node_description) {
    if (!node_description.ok())
        return std::nullopt;
    const auto* const text = node_description.data.begin();
    return std::string(text, std::find(text, text + IB_SMP_DATA_SIZE, 0));
}

std::optional<uint32_t> rate_of(const Reply& port_info, const Reply& capabilities) {
    static const std::map<uint32_t, uint32_t> lanes{{1, 1}, {2, 4}, {4, 8}, {8, 12}, {16, 2}};
    const auto width = lanes.find(port_info.field(IB_PORT_LINK_WIDTH_ACTIVE_F));
    const uint32_t lane = lane_mbps(port_info, capabilities);
    if (width == lanes.end() || lane == 0 || !capabilities.ok())
        return std::nullopt;
    return width->second * lane;
}

// libibmad has no field names for the P_Key, the MTU or the rate of a PathRecord, so libibverbs' struct is used.
Path path_of(const Reply& reply) {
    constexpr std::array mbps_by_code{0U,      0U,      2500U,  10000U,  30000U,  5000U,   20000U,  40000U,  60000U,
                                      80000U,  120000U, 14000U, 56000U,  112000U, 168000U, 25000U,  100000U, 200000U,
                                      300000U, 28000U,  50000U, 400000U, 600000U, 800000U, 1200000U};
    constexpr unsigned without_selector = 0x3f;
    ibv_path_record record{};
    std::memcpy(&record, reply.data.data(), sizeof record);
    const unsigned mtu = record.mtu & without_selector;
    const unsigned rate = record.rate & without_selector;
    return {.lid = be16toh(record.dlid),
            .service_level = static_cast<uint8_t>(be16toh(record.qosclass_sl) & 0xfU),
            .pkey = be16toh(record.pkey),
            .mtu = mtu >= IBV_MTU_256 && mtu <= IBV_MTU_4096 ? 128U << mtu : 0,
            .mbps = rate < mbps_by_code.size() ? mbps_by_code.at(rate) : 0};
}

} // namespace ib_ready
