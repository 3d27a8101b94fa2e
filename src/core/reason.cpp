#include "core/reason.hpp"

#include <array>

namespace ibready {
namespace {

struct ReasonText {
    std::string_view code;
    std::string_view advice;
};

constexpr std::array<ReasonText, static_cast<size_t>(Reason::none) + 1> reason_texts{{
    {"no-adapter", "look for the adapter in lspci and dmesg, and compare Ports= with ib-ready --status"},
    {"too-few-ports", "compare MinPorts= with ib-ready --status, and look for a lost adapter in lspci"},
    {"disabled", "check the cable and enable the port (ibportstate, mlxlink), or set Ignore= if it is unused"},
    {"no-link", "check the cable and the switch port, or set Ignore= if the port is unused"},
    {"no-driver", "look for driver errors in dmesg, and check that mlx5_ib, mlx4_ib or hfi1 is loaded"},
    {"unreadable", "look for firmware or driver errors in dmesg"},
    {"stalled", "look for firmware command timeouts in dmesg, then reset the adapter or the host"},
    {"port-down", "check the GUID and link policy of the VF or DPU, and that the SM has virtualisation on"},
    {"no-sm", "check that a subnet manager runs on this fabric (sminfo), and read its log"},
    {"not-active", "read the log of the subnet manager, which has not finished with this port"},
    {"slow-link", "reseat or replace the cable, and check the speed and width of the switch port"},
    {"slow-pcie", "reseat the adapter, and compare LnkCap with LnkSta in lspci -vv"},
    {"small-mtu", "check the MTU of the switch port, the partition and the interface"},
    {"no-pkey", "add the port GUID to the partition in the settings of the subnet manager"},
    {"no-interface", "load ib_ipoib, and compare Interface= with ip link"},
    {"no-carrier", "set the interface up, and check that the port may join the IPoIB broadcast group"},
    {"no-address", "check the network settings or DHCP for the interface (ip address)"},
    {"sm-silent", "check that the master subnet manager is alive (sminfo, saquery)"},
    {"unreachable", "check that the peer is up, and trace the route to it (ibtracert)"},
    {"wrong-neighbor", "compare ib-ready --links with the cabling plan, then move the cable or mend Neighbor="},
    {"link-errors", "watch ib-ready --counters --window=10s, then reseat or replace the cable"},
    {"settling", "make Timeout= longer than the bring-up plus Settle=, and look for flaps in the journal"},
    {"no-access", "run as root; fabric rules also need the ib_umad module"},
    {"unsupported", "remove the rule, or limit it with Ports=, Host= or Product= to where it can be judged"},
    {"", ""},
}};

} // namespace

std::string_view code(Reason reason) {
    return reason_texts.at(static_cast<size_t>(reason)).code;
}

std::string_view advice(Reason reason) {
    return reason_texts.at(static_cast<size_t>(reason)).advice;
}

} // namespace ibready
