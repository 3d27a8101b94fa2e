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

    // In Mb/s, less the 8b/10b code of the first two generations. The later codes differ by under 2%.
    [[nodiscard]] uint64_t bandwidth() const;
    // "Gen5x16", or "" for a speed of no known generation.
    [[nodiscard]] std::string name() const;
};
IB_WIRE_FIELDS(PcieLanes, width, megatransfers)

struct PciePath {
    // The adapter's own link, as it is and at its best.
    PcieLanes own;
    PcieLanes best;
    PcieLanes slowest;
    // The address of the bridge that has the slowest link. Empty if none is slower than the adapter's own.
    std::string bridge{};
    // Some link could carry no more than the slowest does, so nothing has trained badly.
    bool slot_is_limit = false;

    // Each returns the text of a fault or a remark. shortfall() is "" if the adapter gets all that it can take.
    [[nodiscard]] std::string describe_slowest() const;
    [[nodiscard]] std::string shortfall() const;
};
IB_WIRE_FIELDS(PciePath, own, best, slowest, bridge, slot_is_limit)

} // namespace ib_ready
