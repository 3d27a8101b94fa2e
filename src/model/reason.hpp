// This module defines why a host is not ready, and what an administrator can do about it.
#pragma once

#include "base/wire.hpp"

#include <array>

namespace ib_ready {

// The reasons are sorted with the worst first, and verdicts depend on this order. reasons.ini has their texts.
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

// Both return "" for Reason::none. tools/reasons.py generates these functions from reasons.ini.
std::string_view reason_code(Reason reason);
std::string_view reason_advice(Reason reason);

// If a default rule fails a host after an intended change, this is how an administrator accepts the change.
inline constexpr std::string_view forget_advice = "run ib-ready --forget";
// A drain reason is parsed after a reboot, perhaps by a later release, so these words must not change. Examples are
// "(7/8 ports ready)", "mlx5_0:1 at 0000:10:00.0", "; group rails" and "below its earlier 400 Gb/s".
inline constexpr std::string_view ready_count_words = " ports ready)";
inline constexpr std::string_view address_word = "at";
inline constexpr std::string_view group_words = "; group ";
inline constexpr std::string_view earlier_rate_words = "below its earlier ";
// These words mark a count that comes only from the settings. Such a count must not enter the record of what has
// worked, because the settings may be a mistake.
inline constexpr std::string_view unproven_count_words = "; more ports are required than have worked here";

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

// "mlx5_0:1" and "has no link" give "mlx5_0:1 has no link". Without a subject, the text is a whole sentence.
inline std::string sentence_about(const std::string& subject, const std::string& text) {
    return subject.empty() ? text : subject + " " + text;
}

// The outcome of a read or a rule. The default is a pass.
//
// Code that does not know the port's name leaves the subject empty, and its caller adds the name with about().
struct Fault {
    Reason reason = Reason::none;
    // What is wrong with the subject, such as "has no link to a switch". It is only displayed.
    std::string text{};
    // True if the answer may still come. Such a fault is not final, and is not logged.
    bool awaited = false;
    // If not empty, this replaces the usual advice for the reason.
    std::string own_advice{};
    // The port, adapter, interface or selector that has the fault. Empty for a fault of the whole host.
    std::string subject{};

    explicit operator bool() const { return reason != Reason::none; }
    [[nodiscard]] Fault about(std::string name) const { return {reason, text, awaited, own_advice, std::move(name)}; }
    [[nodiscard]] bool has_subject_of(const Fault& other) const { return !subject.empty() && subject == other.subject; }
    [[nodiscard]] std::string message() const { return sentence_about(subject, text); }
    [[nodiscard]] std::string_view advice() const { return own_advice.empty() ? reason_advice(reason) : own_advice; }
};
IB_WIRE_FIELDS(Fault, reason, text, awaited, own_advice, subject)

inline Fault fault_about(std::string subject, Reason reason, std::string text, std::string own_advice = "") {
    return {
        .reason = reason, .text = std::move(text), .own_advice = std::move(own_advice), .subject = std::move(subject)};
}

// Makes the fault for a `query`, such as "a port query", that gave no result. `why` has the cause, if it is known.
inline Fault failed_query(std::string subject, const std::string& query, const Fault& why) {
    Fault fault = why.about(std::move(subject));
    if (!why)
        fault.reason = Reason::unreadable;
    if (why.reason == Reason::stalled)
        fault.text = "does not answer " + query;
    else
        fault.text = "has no result from " + query + (why.text.empty() ? "" : ": " + why.text);
    return fault;
}

// A finding that breaks no rule.
struct Remark {
    // The port's name, or empty if the text is a whole sentence.
    std::string subject;
    std::string text;

    [[nodiscard]] std::string message() const { return sentence_about(subject, text); }
};
IB_WIRE_FIELDS(Remark, subject, text)

// If the two faults have the same reason, a final fault replaces an awaited one.
inline void keep_worst(Fault& kept, Fault other) {
    if (other.reason < kept.reason || (other.reason == kept.reason && kept.awaited))
        kept = std::move(other);
}

// Holds a value, or the fault that explains why it is missing. Both are empty if the value was not read.
template <typename Value> struct Result : std::optional<Value> {
    using std::optional<Value>::optional;
    Result(Fault why) : fault(std::move(why)) {}
    Fault fault;
};

template <typename Stream, typename Value> void fields(Stream& stream, Result<Value>& read) {
    wire::transfer_all(stream, static_cast<std::optional<Value>&>(read), read.fault);
}

} // namespace ib_ready
