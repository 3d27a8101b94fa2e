// FullPCIe= requires the adapter's full PCIe width and speed. MinPCIe= and --status use the same read.
#pragma once

#include "rules/rule.hpp"

Read<PciePath> read_pcie(PortSource& source);
