#include "rules/full_pcie.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

// The bandwidth is in Mb/s.
uint64_t bandwidth_value(std::string_view text) {
    std::string word = lower(text);
    std::erase(word, ' ');
    for (const unsigned megatransfers : pcie_generations)
        for (const unsigned width : {1U, 2U, 4U, 8U, 12U, 16U, 32U})
            if (const PcieLanes lanes{width, megatransfers}; lower(lanes.name()) == word)
                return lanes.bandwidth();
    throw BadValue("a generation and a width, such as Gen5x16");
}

class MinPcie : public Rule {
public:
    explicit MinPcie(std::string_view text) : bandwidth_(bandwidth_value(text)) {}

    void read(PortSource& source, PortReading& reading) const override { reading.pcie = read_pcie(source); }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Result<PciePath>& pcie = port.reading.pcie;
        if (!pcie)
            return unknown_value(port, "PCIe link", pcie.fault);
        if (pcie->slowest.bandwidth() >= bandwidth_)
            return {};
        return fault_about(port.name(), Reason::slow_pcie, pcie->describe_slowest() + ", below " + text(),
                           pcie->slot_is_limit || pcie->best.bandwidth() < bandwidth_
                               ? "the adapter or its slot allows no more, so change those or lower MinPCIe="
                               : "");
    }

private:
    uint64_t bandwidth_;
};

} // namespace

extern const Setting min_pcie_setting = {.key = "MinPCIe",
                                         .flag = "min-pcie",
                                         .placeholder = "LINK",
                                         .help = "Minimum PCIe bandwidth, such as Gen5x16",
                                         .apply = add_rule<MinPcie>};

} // namespace ib_ready
