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
        const std::string shortfall = pcie_shortfall(*pcie);
        if (shortfall.empty())
            return {};
        return {.reason = Reason::slow_pcie,
                .detail = port.name() + " " + shortfall,
                .cure = pcie->uplink ? "compare LnkCap with LnkSta of that bridge in lspci -vv, and reseat the board; "
                                       "if the host allows no more, leave out FullPCIe="
                                     : ""};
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
    PcieLink link{value("current_link_width", parse_number), value("max_link_width", parse_number),
                  value("current_link_speed", parse_thousandths), value("max_link_speed", parse_thousandths)};
    if (fault)
        return fault;

    // Finds the bottleneck as the kernel does: the least bandwidth, and among equal links the one nearest the root.
    const uint64_t own = pcie_bandwidth(link.width, link.megatransfers);
    uint64_t slowest = own;
    std::string up;
    for (const std::string& bridge : source.pci_ancestors()) {
        up += "../";
        if (!is_pci_address(bridge))
            continue;
        const PcieUplink uplink{bridge, value(up + "current_link_width", parse_number),
                                value(up + "current_link_speed", parse_thousandths)};
        // A bridge that reports no link, as in many VMs, is skipped.
        if (const uint64_t bandwidth = pcie_bandwidth(uplink.width, uplink.megatransfers);
            bandwidth > 0 && bandwidth < own && bandwidth <= slowest) {
            slowest = bandwidth;
            link.uplink = uplink;
        }
    }
    return fault.reason == Reason::unreadable ? Read<PcieLink>(fault) : link;
}

extern const Setting full_pcie_setting = {.key = "FullPCIe",
                                          .flag = "full-pcie",
                                          .shape = Setting::Shape::boolean,
                                          .placeholder = "BOOL",
                                          .default_value = "no",
                                          .help = "PCIe carries the adapter's full width and speed, up to the root",
                                          .apply = add_rule<FullPcie>};
