#include "core/snapshot.hpp"

#include <array>
#include <fmt/format.h>

namespace ibready {
namespace {

std::string name_at(int number, const std::vector<std::string_view>& names) {
    if (number < 0 || static_cast<size_t>(number) >= names.size() || names[static_cast<size_t>(number)].empty())
        return fmt::format("UNKNOWN({})", number);
    return std::string(names[static_cast<size_t>(number)]);
}

} // namespace

bool Port::is_up() const {
    const uint32_t first_multicast_lid = omni_path ? 0xF0000000 : 0xC000;
    const uint32_t sm_lid = reading.link.sm_lid.value_or(0);
    return !stalled && reading.link.state == port_state::active && sm_lid > 0 && sm_lid < first_multicast_lid;
}

std::string state_name(int state) {
    return name_at(state, {"NOP", "DOWN", "INIT", "ARMED", "ACTIVE", "ACTIVE_DEFER"});
}

std::string phys_state_name(int state) {
    return name_at(state, {"", "Sleep", "Polling", "Disabled", "PortConfigurationTraining", "LinkUp",
                           "LinkErrorRecovery", "Phy Test", "", "Offline"});
}

std::string sm_state_name(int state) {
    return name_at(state, {"NOTACTIVE", "DISCOVERING", "STANDBY", "MASTER"});
}

std::string_view role_name(Role role) {
    constexpr std::array names{"counted", "ethernet", "management", "virtual-function", "ignored"};
    return names.at(static_cast<size_t>(role));
}

std::string_view node_type_name(NodeType type) {
    if (type == NodeType::switch_node)
        return "switch";
    return type == NodeType::router ? "router" : "ca";
}

std::string format_gbps(uint32_t mbps) {
    return fmt::format("{:g}", mbps / 1000.0);
}

std::string format_guid(uint64_t guid) {
    return fmt::format("0x{:016x}", guid);
}

std::string format_peer(const Peer& peer) {
    return peer.is_guid ? format_guid(peer.value) : fmt::format("LID {}", peer.value);
}

} // namespace ibready
