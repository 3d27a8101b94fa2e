// This module defines why a host is not ready, and what an administrator can do about it.
#pragma once

#include "base/wire.hpp"

#include <array>

namespace ib_ready {

// The worst first. Verdicts depend on this order. reasons.ini has the text of each.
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
    wrong_firmware,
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

// Both are empty for Reason::none. tools/reasons.py generates them from reasons.ini.
std::string_view reason_code(Reason reason);
std::string_view reason_advice(Reason reason);

// How an administrator accepts a change that a default of the checks has failed.
inline constexpr std::string_view forget_advice = "run ib-ready --forget";
// In a drain reason, these words come before the rate that a port has lost. They are read back after a reboot.
inline constexpr std::string_view earlier_rate_words = "below its earlier ";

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
    [[nodiscard]] std::string_view advice() const { return cure.empty() ? reason_advice(reason) : cure; }
};
IB_WIRE_FIELDS(Fault, reason, detail, awaited, cure)

// Of two faults with one reason, an answer beats one that is still awaited.
inline void keep_worst(Fault& kept, Fault other) {
    if (other.reason < kept.reason || (other.reason == kept.reason && kept.awaited))
        kept = std::move(other);
}

// A value, or why there is none. One that was not read has neither.
template <typename Value> struct Result : std::optional<Value> {
    using std::optional<Value>::optional;
    Result(Fault why) : fault(std::move(why)) {}
    Fault fault;
};

template <typename Stream, typename Value> void fields(Stream& stream, Result<Value>& read) {
    wire::transfer_all(stream, static_cast<std::optional<Value>&>(read), read.fault);
}

} // namespace ib_ready
