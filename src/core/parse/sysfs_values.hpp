// The text of sysfs files, without its trailing newline.
#pragma once

#include "core/snapshot.hpp"

namespace ibready {

// "4: ACTIVE". Only the number counts: names differ between kernels.
std::optional<int> parse_state(std::string_view text);
std::optional<uint32_t> parse_lid(std::string_view text);
// "200 Gb/sec (4X HDR)"
std::optional<Rate> parse_rate(std::string_view text);
// "2.5" gives 2500.
std::optional<uint32_t> parse_thousandths(std::string_view text);
// "16.0 GT/s PCIe", in MT/s.
std::optional<uint32_t> parse_pcie_speed(std::string_view text);
// "0x2c90300001234", "0002c90300001234" or "0002:c903:0000:1234".
std::optional<uint64_t> parse_guid(std::string_view text);

struct Gid {
    uint64_t prefix;
    uint64_t guid;
};
std::optional<Gid> parse_gid(std::string_view text);

bool is_pci_address(std::string_view text);

} // namespace ibready
