// The host's verdict: the one value that every output renders.
#pragma once

#include "core/judge/group.hpp"

namespace ibready {

enum class Verdict { ready, not_ready, no_infiniband };

namespace exit_status {
inline constexpr int ok = 0, not_ready = 1, usage = 2, cannot_tell = 3;
}

constexpr int status_for(Reason reason) {
    if (reason == Reason::none)
        return exit_status::ok;
    return cannot_tell(reason) ? exit_status::cannot_tell : exit_status::not_ready;
}

struct Assessment {
    Verdict verdict = Verdict::not_ready;
    // Of the farthest group. With no-infiniband, only the detail is set.
    GroupResult cause;
    unsigned ready_ports = 0;
    unsigned wanted_ports = 0;
    std::vector<GroupResult> groups;
    // One for each port of the snapshot; none for a port that is ready or not counted.
    std::vector<Fault> port_faults;

    [[nodiscard]] bool passes() const { return verdict != Verdict::not_ready; }
    [[nodiscard]] Reason reason() const { return cause.fault.reason; }
    [[nodiscard]] int status() const { return status_for(reason()); }
    // At most 200 bytes of printable ASCII, without quotes, times or LIDs.
    [[nodiscard]] std::string line() const;
};

// `disturbances`, by port id, hold against ports that would otherwise be ready.
Assessment assess(const Snapshot& snapshot, const Settings& settings,
                  const std::map<std::string, Fault>& disturbances = {});

std::string_view verdict_name(Verdict verdict);

} // namespace ibready
