#include "core/parse/vpd.hpp"

namespace ibready {

// A plain search, not a walk of the resources: a wrong length or checksum elsewhere in the VPD must
// not hide the mark, since that would let a management port open the gate.
bool vpd_marks_management(std::string_view vpd) {
    return vpd.find("SMDL=SW_MNG") != std::string_view::npos;
}

} // namespace ibready
