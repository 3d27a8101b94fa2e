// This module describes the PCIe links between an adapter and the root complex.
#pragma once

#include "base/text.hpp"
#include "base/wire.hpp"

#include <array>

namespace ib_ready {

// The speed of each generation in MT/s, from Gen1.
inline constexpr std::array pcie_generations{2500U, 5000U, 8000U, 16000U, 32000U, 64000U, 128000U};

struct PcieLanes {
    unsigned width = 0;
    unsigned megatransfers = 0;

    // Returns Mb/s, without the 8b/10b overhead of Gen1 and Gen2. The overhead of later generations is under 2%, and is
    // ignored.
    [[nodiscard]] uint64_t bandwidth() const;
    // Returns a name such as "Gen5x16", or "" if the speed belongs to no known generation.
    [[nodiscard]] std::string name() const;
};
IB_WIRE_FIELDS(PcieLanes, width, megatransfers)

struct PciePath {
    // `own` is the present state of the adapter's link, and `best` is the maximum that the adapter supports.
    PcieLanes own;
    PcieLanes best;
    PcieLanes slowest;
    // The address of the bridge that has the slowest link. Empty if none is slower than the adapter's own.
    std::string bridge{};
    // True if the slot or a bridge supports no more than the slowest link carries. No link has then trained badly.
    bool slot_is_limit = false;

    // Each returns the text of a fault or a remark. shortfall() returns "" if the adapter has its full bandwidth.
    [[nodiscard]] std::string describe_slowest() const;
    [[nodiscard]] std::string shortfall() const;
};
IB_WIRE_FIELDS(PciePath, own, best, slowest, bridge, slot_is_limit)

} // namespace ib_ready
