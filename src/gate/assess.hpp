// This module turns a snapshot into a verdict. A host is ready if each group has enough ready ports.
#pragma once

#include "gate/group.hpp"
#include "model/settings.hpp"

namespace ib_ready {

enum class Verdict { ready, not_ready, no_infiniband };

// The verdict and its causes. Every output format is made from this.
struct Assessment {
    Verdict verdict = Verdict::not_ready;
    // The group with the worst fault. If the verdict is no-infiniband, only `cause.fault.text` is set.
    GroupResult cause;
    size_t ready_ports = 0;
    size_t wanted_ports = 0;
    std::vector<GroupResult> groups;
    // The fault of each counted port that is not ready, by Port::id().
    std::map<std::string, Fault> port_faults;
    std::string host;
    // The error in the settings files, if this verdict used fallback settings.
    std::string settings_error;
    // The remarks of --status on the settings.
    std::vector<std::string> notes;

    [[nodiscard]] Fault fault_of(const Port& port) const;
    [[nodiscard]] bool passes() const { return verdict != Verdict::not_ready; }
    [[nodiscard]] Reason reason() const { return cause.fault.reason; }
    [[nodiscard]] int status() const { return status_for(reason()); }
    // The line has at most 200 bytes of printable ASCII, and no quotes, times or LIDs. The fault's subject comes right
    // after the reason, because sinfo -R shows only 20 characters.
    [[nodiscard]] std::string line() const;
};

Assessment assess(const Snapshot& snapshot, const Settings& settings);

std::string_view verdict_name(Verdict verdict);

} // namespace ib_ready
