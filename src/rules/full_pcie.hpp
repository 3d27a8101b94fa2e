// FullPCIe= requires the adapter's full PCIe width and speed. MinPCIe= and --status use the same read.
#pragma once

#include "rules/rule.hpp"

Result<PciePath> read_pcie(PortSource& source);
