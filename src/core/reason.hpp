// Why a host is not ready, and what an administrator can do about it.
#pragma once

#include <string>
#include <string_view>

namespace ibready {

// From farthest to nearest to ready; verdicts depend on this order.
enum class Reason {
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
    no_interface,
    no_carrier,
    no_address,
    sm_silent,
    unreachable,
    wrong_neighbor,
    link_errors,
    settling,
    no_access,
    unsupported,
    none,
};

std::string_view code(Reason reason);
std::string_view advice(Reason reason);

constexpr bool cannot_tell(Reason reason) {
    return reason == Reason::no_access || reason == Reason::unsupported;
}

// The outcome of one rule. The default is a pass.
struct Fault {
    Reason reason = Reason::none;
    std::string detail{};
    // The question is still on its way, so this is not worth a journal entry yet.
    bool awaited = false;

    explicit operator bool() const { return reason != Reason::none; }
};

} // namespace ibready
