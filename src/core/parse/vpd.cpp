#include "core/parse/vpd.hpp"

namespace ibready {
namespace {

constexpr unsigned large_resource = 0x80;

bool reaches_end_tag(std::string_view vpd) {
    constexpr unsigned end_tag = 0x78;
    const auto byte = [&](size_t at) -> size_t { return at < vpd.size() ? static_cast<unsigned char>(vpd[at]) : 0; };
    size_t at = 0;
    while (at < vpd.size() && (byte(at) & ~1U) != end_tag)
        at += (byte(at) & large_resource) != 0 ? 3 + byte(at + 1) + 256 * byte(at + 2) : 1 + (byte(at) & 7U);
    return at < vpd.size();
}

} // namespace

Vpd judge_vpd(std::string_view vpd) {
    // A plain search: a wrong length elsewhere must not hide the mark.
    if (vpd.find("SMDL=SW_MNG") != std::string_view::npos)
        return Vpd::management;
    // VPD opens with a large resource, and a failed EEPROM reads as nothing, zeros or ones.
    const unsigned first = vpd.empty() ? 0 : static_cast<unsigned char>(vpd[0]);
    const bool cut = (first == 0 || first >= large_resource) && !reaches_end_tag(vpd);
    return cut ? Vpd::failed : Vpd::ordinary;
}

} // namespace ibready
