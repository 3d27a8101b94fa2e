// The PCI functions that are, or may be, InfiniBand adapters. Nothing here asks the hardware.
#pragma once

#include "core/snapshot.hpp"
#include "sys/base/tree.hpp"

namespace ibready {

// Empty for a function that is no network adapter.
std::optional<PciFunction> read_pci_function(const Tree& tree, const std::string& folder);

// False for a function that has gone, of which nothing is known.
bool lacks_vpd(const Tree& tree, const std::string& folder);

} // namespace ibready
