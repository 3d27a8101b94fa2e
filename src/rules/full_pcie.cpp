// FullPCIe=
#include "model/sysfs_values.hpp"
#include "rules/rule.hpp"

namespace {

class FullPcie : public Rule {
public:
    void read(PortSource& source, Reading& reading) const override { reading.pcie = read_pcie(source); }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Read<PcieLink>& pcie = port.reading.pcie;
        if (!pcie)
            return unknown_value(port, "PCIe link", pcie.fault);
        if (pcie->width >= pcie->max_width && pcie->megatransfers >= pcie->max_megatransfers)
            return {};
        return {Reason::slow_pcie,
                fmt::format("{} has PCIe x{} at {} GT/s, below x{} at {} GT/s", port.name(), pcie->width,
                            format_gbps(pcie->megatransfers), pcie->max_width, format_gbps(pcie->max_megatransfers))};
    }
};

} // namespace

Read<PcieLink> read_pcie(PortSource& source) {
    Fault fault;
    const auto value = [&](const std::string& name, auto parse) {
        const Read<std::string> file = source.pci_file(name);
        const auto number = static_cast<unsigned>(parse(file.value_or("")).value_or(0));
        if (number == 0)
            keep_worst(fault, file ? Fault{Reason::unsupported, "sysfs gives no " + name} : file.fault);
        return number;
    };
    const PcieLink link{value("current_link_width", parse_number), value("max_link_width", parse_number),
                        value("current_link_speed", parse_thousandths), value("max_link_speed", parse_thousandths)};
    return fault ? Read<PcieLink>(fault) : link;
}

extern const Setting full_pcie_setting = {SectionKind::require,
                                          "FullPCIe",
                                          "full-pcie",
                                          Setting::Shape::boolean,
                                          "BOOL",
                                          "no",
                                          "The PCIe link runs at the adapter's full width and speed",
                                          add_rule<FullPcie>};
