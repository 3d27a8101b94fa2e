// This module lists what the host has. It reads only the parts of sysfs that never reach an adapter's firmware.
#pragma once

#include "model/settings.hpp"
#include "os/tree.hpp"

namespace ib_ready {

// The name may change while the program runs, because DHCP names many nodes only after network.target.
std::string short_host_name();

HostIdentity host_identity(const Tree& tree);

// The returned ports have no readings or roles yet. If a port's link layer is unreadable, its `reading.fault` is set.
Snapshot list_hardware(const Tree& tree, const Settings& settings);

// The network interfaces of a port that sysfs lists under its device. IPoIB children may be elsewhere.
std::vector<std::string> own_interfaces(const Tree& tree, const std::string& device, int port);

} // namespace ib_ready
