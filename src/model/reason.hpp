// Why a host is not ready, and what an administrator can do about it.
#pragma once

#include "base/wire.hpp"

#include <array>

// The worst first. Verdicts depend on this order.
enum class Reason {
    no_rules,
    no_adapter,
    too_few_ports,
    disabled,
    no_link,
    no_driver,
    unreadable,
    stalled,
    port_down,
    no_sm,
    not_active,
    slow_link,
    slow_pcie,
    small_mtu,
    no_pkey,
    no_verbs,
    no_traffic,
    no_interface,
    no_carrier,
    no_address,
    sm_silent,
    unreachable,
    wrong_neighbor,
    flapping,
    link_errors,
    settling,
    no_access,
    no_resources,
    unsupported,
    none,
};

// The code and the advice of each.
inline constexpr auto reason_texts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"no-rules", "compare Host= and Product= with this host in ib-ready --print-config, or add a section for it"},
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
    {"no-verbs", "load ib_uverbs, install the provider that fits the driver, and give uverbs nodes mode 0666"},
    {"no-traffic", "run ib-ready --probe, and look for firmware or IOMMU errors in dmesg"},
    {"no-interface", "load ib_ipoib, and compare Interface= with ip link"},
    {"no-carrier", "set the interface up, and check that the port may join the IPoIB broadcast group"},
    {"no-address", "check the network settings or DHCP for the interface (ip address)"},
    {"sm-silent", "check that the master subnet manager is alive (sminfo, saquery)"},
    {"unreachable", "check that the peer is up, and trace the route to it (ibtracert)"},
    {"wrong-neighbor", "compare ib-ready --links with the cabling plan, then move the cable or mend Neighbor="},
    {"flapping", "reseat or replace the cable, then delete /run/ib-ready/links to put the port back at once"},
    {"link-errors", "watch ib-ready --counters --window=10s, then reseat or replace the cable"},
    {"settling", "make Timeout= longer than the bring-up plus Settle=, and look for flaps in the journal"},
    {"no-access", "run as root and unconfined; fabric rules also need ib_umad, and on a VF working verbs"},
    {"no-resources", "free memory or processor time on the host, or raise the limits of the caller (ulimit -a)"},
    {"unsupported", "remove the rule, or limit it with Ports=, Host= or Product= to where it can be judged"},
    {"", ""},
});
static_assert(reason_texts.size() == static_cast<size_t>(Reason::none) + 1);

constexpr std::string_view code(Reason reason) { return reason_texts.at(static_cast<size_t>(reason)).first; }

constexpr std::string_view advice(Reason reason) { return reason_texts.at(static_cast<size_t>(reason)).second; }

namespace exit_status {
inline constexpr int ok = 0, not_ready = 1, usage = 2, cannot_tell = 3;
}

constexpr bool cannot_tell(Reason reason) {
    return reason == Reason::no_access || reason == Reason::no_resources || reason == Reason::unsupported;
}

constexpr int status_for(Reason reason) {
    if (reason == Reason::none)
        return exit_status::ok;
    return cannot_tell(reason) ? exit_status::cannot_tell : exit_status::not_ready;
}

// The outcome of a read or a rule. The default is a pass.
struct Fault {
    Reason reason = Reason::none;
    std::string detail{};
    // The answer is still on its way, so this is neither final nor worth a journal entry.
    bool awaited = false;
    // What to try, where the advice for the reason does not fit.
    std::string cure{};

    explicit operator bool() const { return reason != Reason::none; }
    [[nodiscard]] Fault prefixed(const std::string& subject) const {
        return {reason, subject + " " + detail, awaited, cure};
    }
    [[nodiscard]] std::string_view advice() const { return cure.empty() ? ::advice(reason) : cure; }
};
IB_WIRE_FIELDS(Fault, reason, detail, awaited, cure)

// Of two faults with one reason, an answer beats one that is still awaited.
inline void keep_worst(Fault& kept, Fault other) {
    if (other.reason < kept.reason || (other.reason == kept.reason && kept.awaited))
        kept = std::move(other);
}

// A value, or why there is none. One that was not read has neither.
template <typename Value> struct Read : std::optional<Value> {
    using std::optional<Value>::optional;
    Read(Fault why) : fault(std::move(why)) {}
    Fault fault;
};

template <typename Stream, typename Value> void fields(Stream& stream, Read<Value>& read) {
    wire::transfer_all(stream, static_cast<std::optional<Value>&>(read), read.fault);
}
