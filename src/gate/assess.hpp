// This module turns a snapshot into a verdict. A host is ready if each group has enough ready ports.
#pragma once

#include "gate/group.hpp"
#include "model/settings.hpp"

namespace ib_ready {

enum class Verdict { ready, not_ready, no_infiniband };

// The one value that every output renders.
struct Assessment {
    Verdict verdict = Verdict::not_ready;
    // The group with the worst fault. With no-infiniband, only the text is set.
    GroupResult cause;
    size_t ready_ports = 0;
    size_t wanted_ports = 0;
    std::vector<GroupResult> groups;
    // By id, for the counted ports that are not ready.
    std::map<std::string, Fault> port_faults;
    std::string host;
    // What is wrong with the settings on disk, if this verdict went by older ones.
    std::string settings_error;
    // The remarks of --status on the settings.
    std::vector<std::string> notes;

    [[nodiscard]] Fault fault_of(const Port& port) const;
    [[nodiscard]] bool passes() const { return verdict != Verdict::not_ready; }
    [[nodiscard]] Reason reason() const { return cause.fault.reason; }
    [[nodiscard]] int status() const { return status_for(reason()); }
    // At most 200 bytes of printable ASCII, without quotes, times or LIDs. The fault's subject follows the reason,
    // since sinfo -R shows 20 characters.
    [[nodiscard]] std::string line() const;
};

Assessment assess(const Snapshot& snapshot, const Settings& settings);

std::string_view verdict_name(Verdict verdict);

} // namespace ib_ready
