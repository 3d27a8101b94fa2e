// This module writes and parses the record of what has worked. The text is the same in /run, in /var/lib and in a dump.
//
//   ib-ready-worked 1
//   machine MACHINE_ID HOST_NAME
//   port NUMBER DEVICE ADAPTER NODE_GUID PORT_GUID expected|spare|ignored BEST_MBPS verbs|no-verbs
//   end CHECKSUM
//
// There is a line for each port. An unknown ID or name is "-", and an unknown GUID or rate is 0.
#pragma once

#include "model/snapshot.hpp"

namespace ib_ready {

struct WorkedPorts {
    // A hash of the machine's product UUID, or "".
    std::string machine_id;
    std::string host_name;
    std::vector<Port> ports{};
};

std::string format_worked(const WorkedPorts& record);
// Returns nothing if the text is damaged, or has another version.
std::optional<WorkedPorts> parse_worked(std::string_view text);

} // namespace ib_ready
