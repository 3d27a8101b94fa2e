// PCI Vital Product Data.
#pragma once

#include "core/snapshot.hpp"

namespace ibready {

// Management if it carries SMDL=SW_MNG, NVIDIA's mark on NVSwitch management functions; failed if it
// breaks off, perhaps before the mark.
Vpd judge_vpd(std::string_view vpd);

} // namespace ibready
