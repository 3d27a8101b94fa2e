#include "core/judge/rules.hpp"

#include "core/judge/fabric_rules.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace ibready {
namespace {

Fault unreadable_value(const Port& port, std::string_view what) {
    return {Reason::unreadable, fmt::format("the {} of {} cannot be read", what, port.name())};
}

Fault down_fault(const Port& port) {
    const std::optional<int> phys = port.reading.link.phys_state;
    if (phys == phys_state::disabled)
        return {Reason::disabled, port.name() + " is physically Disabled"};
    if (phys == phys_state::link_up)
        return {Reason::port_down, port.name() + " has a link but stays DOWN"};
    return {Reason::no_link, port.name() + " has no link to a switch"};
}

Fault rate_fault(const Port& port, const Group& group) {
    const std::optional<Rate>& rate = port.reading.rate;
    if (group.min_mbps == 0 || (rate && rate->mbps >= group.min_mbps))
        return {};
    if (!rate)
        return unreadable_value(port, "rate");
    return {Reason::slow_link, fmt::format("{} runs at {} Gb/s ({}), below {} Gb/s", port.name(),
                                           format_gbps(rate->mbps), rate->lanes, format_gbps(group.min_mbps))};
}

// Why a value is missing, as the reader gave it.
Fault missing_value(const Port& port, std::string_view what, const Fault& why) {
    if (!why)
        return unreadable_value(port, what);
    return {why.reason, fmt::format("the {} of {} is unknown: {}", what, port.name(), why.detail)};
}

Fault pcie_fault(const Port& port, const Group& group) {
    const std::optional<PcieLink>& pcie = port.reading.pcie;
    if (!group.full_pcie)
        return {};
    if (!pcie)
        return missing_value(port, "PCIe link", port.reading.pcie_fault);
    if (pcie->width >= pcie->max_width && pcie->megatransfers >= pcie->max_megatransfers)
        return {};
    return {Reason::slow_pcie,
            fmt::format("{} has PCIe x{} at {} GT/s, below x{} at {} GT/s", port.name(), pcie->width,
                        format_gbps(pcie->megatransfers), pcie->max_width, format_gbps(pcie->max_megatransfers))};
}

Fault mtu_fault(const Port& port, const Group& group) {
    const std::optional<unsigned> mtu = port.reading.mtu;
    if (mtu.value_or(0) >= group.min_mtu)
        return {};
    if (!mtu)
        return missing_value(port, "MTU", port.reading.mtu_fault);
    return {Reason::small_mtu, fmt::format("{} has MTU {}, below {}", port.name(), *mtu, group.min_mtu)};
}

Fault pkey_fault(const Port& port, uint16_t wanted) {
    const auto& table = port.reading.pkeys;
    if (!table)
        return unreadable_value(port, "partition table");
    if (has_pkey(*table, wanted))
        return {};
    const bool limited = has_pkey(*table, wanted & 0x7FFFU);
    return {Reason::no_pkey, fmt::format("{} is {} member of partition 0x{:04x}", port.name(),
                                         limited ? "only a limited" : "not a", wanted)};
}

Fault interface_fault(const InterfaceRule& rule, const Snapshot& snapshot) {
    const auto found = snapshot.interfaces.find(rule.name);
    if (found == snapshot.interfaces.end())
        return {Reason::stalled, "reading interface " + rule.name + " does not return"};
    const Interface& interface = found->second;
    if (interface.fault)
        return interface.fault;
    if (!interface.present)
        return {Reason::no_interface, "there is no interface " + rule.name};
    if (!interface.carrier)
        return {Reason::no_carrier, rule.name + (interface.up ? " has no carrier" : " has not been set up")};
    // Only now: IPoIB lowers the MTU when it joins the broadcast group.
    if (interface.mtu < rule.min_mtu)
        return {Reason::small_mtu, fmt::format("{} has MTU {}, below {}", rule.name, interface.mtu, rule.min_mtu)};
    if (!rule.needs_address)
        return {};
    if (!interface.has_address)
        return {Reason::unsupported, "a sysfs tree does not show the addresses of " + rule.name + "; use :carrier"};
    return *interface.has_address ? Fault{} : Fault{Reason::no_address, rule.name + " has no usable address"};
}

} // namespace

Fault link_fault(const Port& port) {
    const Link& link = port.reading.link;
    if (port.role_doubt)
        return port.role_doubt;
    if (port.stalled)
        return {Reason::stalled, "reading " + port.name() + " does not return"};
    if (!link.state || (link.state == port_state::active && !link.sm_lid))
        return {Reason::unreadable, "reading " + port.name() + " fails: " + port.reading.link_error};
    switch (*link.state) {
    case port_state::active:
        return port.is_up() ? Fault{} : Fault{Reason::no_sm, port.name() + " is ACTIVE but knows no subnet manager"};
    case port_state::init:
        return {Reason::no_sm, port.name() + " is INIT, no subnet manager has activated it"};
    case port_state::armed:
    case port_state::active_defer:
        return {Reason::not_active, port.name() + " is " + state_name(*link.state) + ", not ACTIVE"};
    default:
        return down_fault(port);
    }
}

Fault port_fault(const Port& port, const Group& group, const Snapshot& snapshot, const HostIdentity& host) {
    Fault fault = link_fault(port);
    if (fault)
        return fault;
    keep_farthest(fault, rate_fault(port, group));
    keep_farthest(fault, pcie_fault(port, group));
    keep_farthest(fault, mtu_fault(port, group));
    for (const uint16_t pkey : group.pkeys)
        keep_farthest(fault, pkey_fault(port, pkey));
    for (const InterfaceRule& rule : group.interfaces)
        keep_farthest(fault, interface_fault(rule, snapshot));
    keep_farthest(fault, fabric_fault(port, group, host));
    return fault;
}

bool has_pkey(const std::vector<uint16_t>& table, uint16_t wanted) {
    return std::any_of(table.begin(), table.end(),
                       [&](uint16_t pkey) { return pkey == wanted || pkey == (wanted | 0x8000U); });
}

void keep_farthest(Fault& kept, Fault other) {
    if (other.reason < kept.reason || (other.reason == kept.reason && kept.awaited))
        kept = std::move(other);
}

} // namespace ibready
