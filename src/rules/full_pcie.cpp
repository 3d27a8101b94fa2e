#include "rules/full_pcie.hpp"

#include "model/sysfs_values.hpp"

namespace ib_ready {

namespace {

class FullPcie : public Rule {
public:
    void read(PortSource& source, PortReading& reading) const override { reading.pcie = read_pcie(source); }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Result<PciePath>& pcie = port.reading.pcie;
        if (!pcie)
            return unknown_value(port, "PCIe link", pcie.fault);
        const std::string shortfall = pcie->shortfall();
        if (shortfall.empty())
            return {};
        return fault_about(
            port.name(), Reason::slow_pcie, shortfall,
            pcie->slot_is_limit ? "if the adapter belongs in this slot, set that MinPCIe= in place of FullPCIe=" : "");
    }
};

// `prefix` leads to the function or a bridge, and ends in "current" or "max". A value that is missing reads as 0.
PcieLanes read_lanes(PortSource& source, const std::string& prefix, Fault& fault) {
    const auto value = [&](const std::string& name, auto parse) {
        const Result<std::string> file = source.pci_file(name);
        const auto number = static_cast<unsigned>(parse(file.value_or("")).value_or(0));
        if (number == 0)
            keep_worst(fault, file ? Fault{Reason::unsupported, "sysfs gives no " + name} : file.fault);
        return number;
    };
    return {value(prefix + "_link_width", parse_number), value(prefix + "_link_speed", parse_thousandths)};
}

} // namespace

Result<PciePath> read_pcie(PortSource& source) {
    Fault fault;
    const PcieLanes own = read_lanes(source, "current", fault);
    PciePath path{.own = own, .best = read_lanes(source, "max", fault), .slowest = own};
    if (fault)
        return fault;

    // Finds the bottleneck as the kernel does: the least bandwidth, and among equal links the one nearest the root.
    uint64_t capacity = UINT64_MAX;
    std::string up;
    for (const std::string& bridge : source.pci_ancestors()) {
        up += "../";
        if (!is_pci_address(bridge))
            continue;
        // A bridge that reports no link, as in many VMs, is skipped.
        const PcieLanes link = read_lanes(source, up + "current", fault);
        if (link.bandwidth() == 0)
            continue;
        if (link.bandwidth() < own.bandwidth() && link.bandwidth() <= path.slowest.bandwidth())
            std::tie(path.slowest, path.bridge) = std::pair(link, bridge);
        // A bridge's capacity is used only in the message, so a failed read of it is not a fault.
        Fault ignored;
        PcieLanes most = read_lanes(source, up + "max", ignored);
        // The adapter's link has the lesser width and the lesser speed of its two ends.
        if (up == "../")
            most = {std::min(most.width, path.best.width), std::min(most.megatransfers, path.best.megatransfers)};
        if (most.bandwidth() > 0)
            capacity = std::min(capacity, most.bandwidth());
    }
    path.slot_is_limit = capacity <= path.slowest.bandwidth();
    return fault.reason == Reason::unreadable ? Result<PciePath>(fault) : path;
}

extern const Setting full_pcie_setting = {.key = "FullPCIe",
                                          .flag = "full-pcie",
                                          .shape = Setting::Shape::boolean,
                                          .placeholder = "BOOL",
                                          .default_value = "no",
                                          .help = "Require the full PCIe width and speed of the adapter",
                                          .apply = add_rule<FullPcie>};

} // namespace ib_ready
