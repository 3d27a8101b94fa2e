// PCI Vital Product Data.
#pragma once

#include <string_view>

namespace ibready {

// Whether it carries SMDL=SW_MNG, NVIDIA's mark on NVSwitch management functions.
bool vpd_marks_management(std::string_view vpd);

} // namespace ibready
