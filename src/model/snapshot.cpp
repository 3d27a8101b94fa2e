#include "model/snapshot.hpp"

namespace ib_ready {

static std::string name_at(int number, const std::vector<std::string_view>& names) {
    if (number < 0 || static_cast<size_t>(number) >= names.size() || names[static_cast<size_t>(number)].empty())
        return format_text("UNKNOWN({})", number);
    return std::string(names[static_cast<size_t>(number)]);
}

static Fault down_fault(const Port& port) {
    const std::optional<int> phys = port.reading.link.phys_state;
    if (phys == phys_state::disabled)
        return fault_about(port.name(), Reason::disabled, "is physically Disabled");
    if (phys == phys_state::link_up)
        return fault_about(port.name(), Reason::port_down, "has a link but stays DOWN");
    return fault_about(port.name(), Reason::no_link, "has no link to a switch");
}

bool Port::is_up() const {
    const uint32_t first_multicast_lid = omni_path ? 0xF0000000 : 0xC000;
    const uint32_t sm_lid = reading.link.sm_lid.value_or(0);
    return reading.link.state == port_state::active && !reading.link.is_physically_down() && sm_lid > 0 &&
           sm_lid < first_multicast_lid;
}

std::string state_name(int state) { return name_at(state, {"NOP", "DOWN", "INIT", "ARMED", "ACTIVE", "ACTIVE_DEFER"}); }

std::string phys_state_name(int state) {
    return name_at(state, {"", "Sleep", "Polling", "Disabled", "PortConfigurationTraining", "LinkUp",
                           "LinkErrorRecovery", "Phy Test", "", "Offline"});
}

std::string sm_state_name(int state) { return name_at(state, {"NOTACTIVE", "DISCOVERING", "STANDBY", "MASTER"}); }

std::string_view role_name(Role role) {
    constexpr std::array names{"counted", "ethernet", "management", "virtual-function", "ignored"};
    return names.at(static_cast<size_t>(role));
}

std::string format_gbps(uint32_t mbps) { return format_text("{:g}", mbps / 1000.0); }

Fault link_fault(const Port& port) {
    const Link& link = port.reading.link;
    const Fault& why = port.reading.fault;
    if (port.role_doubt)
        return port.role_doubt;
    if (!link.state || (link.state == port_state::active && !link.sm_lid))
        return failed_query(port.name(), "a port query", why);
    switch (*link.state) {
    case port_state::active:
        if (link.is_physically_down())
            return down_fault(port);
        return port.is_up() ? Fault{}
                            : fault_about(port.name(), Reason::no_sm, "is ACTIVE but knows no subnet manager");
    case port_state::init:
        return fault_about(port.name(), Reason::no_sm, "is INIT, no subnet manager has activated it");
    case port_state::armed:
    case port_state::active_defer:
        return fault_about(port.name(), Reason::not_active, "is " + state_name(*link.state) + ", not ACTIVE");
    default:
        return down_fault(port);
    }
}

} // namespace ib_ready
