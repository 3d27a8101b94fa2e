// FullPCIe= requires the adapter's full PCIe width and speed. MinPCIe= and --status use the same read.
#pragma once

#include "rules/rule.hpp"

namespace ib_ready {

Result<PciePath> read_pcie(PortSource& source);

} // namespace ib_ready
