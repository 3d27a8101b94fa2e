// A port's files in sysfs. Most reads are commands to the adapter's firmware.
#pragma once

#include "core/snapshot.hpp"
#include "sys/base/tree.hpp"

namespace ibready {

void read_link_files(const Tree& tree, const std::string& folder, Reading& reading);
// Reads the state once more, and the whole link if it has changed.
void confirm_state(const Tree& tree, const std::string& folder, Reading& reading);
std::optional<Rate> read_rate(const Tree& tree, const std::string& folder);
// Only as much of the table as it takes to find all of `wanted`.
std::optional<std::vector<uint16_t>> read_pkeys(const Tree& tree, const std::string& folder,
                                                const std::vector<uint16_t>& wanted);
// Those of `names` that can be read.
Counters read_counters(const Tree& tree, const std::string& folder, const std::vector<std::string>& names);
void read_pcie(const Tree& tree, const std::string& function_folder, Reading& reading);
// The interfaces that sit on a port, children included.
std::vector<Netdev> read_netdevs(const Tree& tree, const std::string& device, int port);

} // namespace ibready
