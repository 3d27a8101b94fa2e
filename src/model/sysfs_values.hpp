// This module parses the contents of sysfs files. The caller has removed the trailing newline.
#pragma once

#include "model/snapshot.hpp"

namespace ib_ready {

// Parses text such as "4: ACTIVE". Only the number is used, because the names differ between kernels.
std::optional<int> parse_state(std::string_view text);
std::optional<uint32_t> parse_lid(std::string_view text);
// "2.5" gives 2500, and so does "2.5 GT/s PCIe".
std::optional<uint32_t> parse_thousandths(std::string_view text);
// Accepts "0x2c90300001234", "0002c90300001234" and "0002:c903:0000:1234".
std::optional<uint64_t> parse_guid(std::string_view text);

// The numbers of a firmware version such as "28.39.1002". There is at least one. The first is the adapter's family.
using Version = std::vector<uint64_t>;
std::optional<Version> parse_version(std::string_view text);

struct Gid {
    uint64_t prefix;
    uint64_t guid;
};
// Parses text such as "fe80:0000:0000:0000:0002:c903:0000:1234".
std::optional<Gid> parse_gid(std::string_view text);

bool is_pci_address(std::string_view text);

// Returns Vpd::management if the Vital Product Data (VPD) has SMDL=SW_MNG, which marks NVSwitch management functions.
// Returns Vpd::failed if the data is truncated, because the mark may be in the missing part.
Vpd judge_vpd(std::string_view vpd);

} // namespace ib_ready
