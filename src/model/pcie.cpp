#include "model/pcie.hpp"

namespace ib_ready {

static std::string describe(const PcieLanes& lanes) {
    return format_text("x{} at {:g} GT/s", lanes.width, lanes.megatransfers / 1000.0);
}

uint64_t PcieLanes::bandwidth() const {
    return uint64_t{width} * megatransfers * (megatransfers <= 5000 ? 8 : 10) / 10;
}

std::string PcieLanes::name() const {
    const auto* const found = std::ranges::find(pcie_generations, megatransfers);
    return found == pcie_generations.end() ? "" : format_text("Gen{}x{}", found - pcie_generations.begin() + 1, width);
}

std::string PciePath::describe_slowest() const {
    return bridge.empty() ? "has PCIe " + describe(own)
                          : "is behind PCIe " + describe(slowest) + " at bridge " + bridge;
}

std::string PciePath::shortfall() const {
    if (bridge.empty() && own.width >= best.width && own.megatransfers >= best.megatransfers)
        return "";
    return describe_slowest() + ", below " + describe(best) +
           (slot_is_limit ? "; the slot allows only MinPCIe=" + slowest.name() : "");
}

} // namespace ib_ready
