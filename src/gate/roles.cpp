#include "gate/roles.hpp"

#include "gate/lost_ports.hpp"

namespace ib_ready {

namespace {

// What the VPD of a slot's physical functions says.
struct Slot {
    std::set<Vpd> vpd_results;
    Fault read_fault;
    unsigned infiniband_functions = 0;

    // NVSwitch management bridges have four functions; cluster adapters have one or two.
    [[nodiscard]] bool looks_like_bridge() const { return infiniband_functions >= 4; }
    [[nodiscard]] bool lacks_vpd() const {
        return vpd_results.contains(Vpd::denied) || vpd_results.contains(Vpd::failed);
    }
    [[nodiscard]] bool is_management() const { return vpd_results.contains(Vpd::management); }
};

std::string parent_of(const Snapshot& snapshot, const std::string& pci) {
    const auto found = snapshot.functions.find(pci);
    return found == snapshot.functions.end() ? "" : found->second.parent;
}

std::string slot_of(const Snapshot& snapshot, const std::string& pci) {
    const std::string parent = parent_of(snapshot, pci);
    return pci_slot(parent.empty() ? pci : parent);
}

// Maps each PCI function that has RDMA ports to whether any of the ports is InfiniBand.
std::map<std::string, bool> functions_with_ports(const Snapshot& snapshot) {
    std::map<std::string, bool> functions;
    for (const Port& port : snapshot.ports)
        if (!port.pci.empty())
            functions[port.pci] |= port.is_infiniband();
    return functions;
}

std::map<std::string, Slot> survey_slots(const Snapshot& snapshot) {
    const auto with_ports = functions_with_ports(snapshot);
    std::map<std::string, Slot> slots;
    for (const auto& [address, function] : snapshot.functions) {
        if (!function.parent.empty())
            continue;
        Slot& slot = slots[slot_of(snapshot, address)];
        slot.vpd_results.insert(function.vpd);
        keep_worst(slot.read_fault, function.vpd_fault);
        if (with_ports.contains(address) ? with_ports.at(address) : function.infiniband_capable)
            ++slot.infiniband_functions;
    }
    return slots;
}

// Returns a fault if it is still unknown whether the port is a management port.
Fault slot_doubt(const Slot& slot, const Port& port) {
    const std::string doubt = "may be an NVSwitch management port, and ";
    if (slot.vpd_results.contains(Vpd::unread))
        return failed_query(port.name(), "a VPD query of its PCI slot",
                            slot.read_fault ? slot.read_fault : Fault{Reason::stalled});
    if (slot.looks_like_bridge() && slot.vpd_results.contains(Vpd::denied))
        return fault_about(port.name(), Reason::no_access, doubt + "only root can read its VPD");
    if (slot.looks_like_bridge() && slot.vpd_results.contains(Vpd::failed))
        return fault_about(port.name(), Reason::unreadable, doubt + "reading its VPD fails");
    return {};
}

bool is_named_exactly(const Port& port, const Settings& settings) {
    for (const Group& group : settings.groups)
        for (const Selector& selector : group.ports)
            if (!selector.is_wildcard() && selector.matches(port))
                return true;
    return false;
}

void assign_port_roles(Snapshot& snapshot, const Settings& settings, std::map<std::string, Slot>& slots) {
    auto with_device = functions_with_ports(snapshot);
    for (const PortlessDevice& device : snapshot.portless)
        if (!device.pci.empty())
            with_device.emplace(device.pci, false);

    for (Port& port : snapshot.ports) {
        const Slot& slot = slots[slot_of(snapshot, port.pci_function())];
        const bool has_parent =
            with_device.contains(port.parent_pci) || with_device.contains(parent_of(snapshot, port.pci_function()));
        if (!port.is_infiniband())
            port.role = Role::ethernet;
        else if (port.sub_device || slot.is_management())
            port.role = Role::management;
        else if (any_matches(settings.ignore, port))
            port.role = Role::ignored;
        else if (has_parent && !is_named_exactly(port, settings))
            port.role = Role::virtual_function;
        else
            port.role = Role::counted;
        port.role_doubt = port.counted() ? slot_doubt(slot, port) : Fault{};
        port.vpd_unread = port.counted() && !port.role_doubt && slot.lacks_vpd();
    }
}

Fault pending_fault(const std::string& name, const PciFunction& function) {
    Fault fault = fault_about(name, Reason::no_driver, "is an adapter with no RDMA port yet");
    if (function.in_flash_recovery) {
        fault.text = "is an adapter in flash recovery, and runs no firmware";
        fault.own_advice = "burn its firmware (mstflint) and power-cycle the host";
    } else if (function.has_driver) {
        fault.own_advice =
            "look for crashed firmware in dmesg, check that mlx5_ib, mlx4_ib or hfi1 is loaded, and look "
            "for the device in other network namespaces (rdma system)";
    }
    return fault;
}

std::vector<PendingAdapter> find_pending(const Snapshot& snapshot, const Settings& settings,
                                         std::map<std::string, Slot>& slots) {
    // A selector with a port number does not ignore the whole adapter, which may bring another port.
    const auto ignored = [&](const std::string& device, const std::string& pci) {
        Port any;
        any.device = device;
        any.pci = pci;
        return std::ranges::any_of(settings.ignore, [&](const Selector& selector) {
            return (!device.empty() || selector.kind == Selector::Kind::pci) && selector.matches(any);
        });
    };
    const auto with_ports = functions_with_ports(snapshot);
    const auto has_its_ports = [&](const std::string& address, const PciFunction& function) {
        return with_ports.contains(address) && (with_ports.at(address) || !function.promises_infiniband);
    };

    std::vector<PendingAdapter> pending;
    for (const auto& [address, function] : snapshot.functions)
        if (function.infiniband_capable && !function.passed_through && function.parent.empty() &&
            !has_its_ports(address, function) && !ignored("", address) &&
            !slots[slot_of(snapshot, address)].is_management())
            pending.push_back({address, address, pending_fault(address, function)});
    for (const PortlessDevice& device : snapshot.portless)
        if (device.pci.empty() && !ignored(device.name, ""))
            pending.push_back({device.name, "", pending_fault(device.name, {})});
    return pending;
}

} // namespace

void assign_roles(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen) {
    std::map<std::string, Slot> slots = survey_slots(snapshot);
    assign_port_roles(snapshot, settings, slots);
    snapshot.pending = find_pending(snapshot, settings, slots);
    snapshot.lost = find_lost(snapshot, settings, seen);
}

std::vector<std::string> vpd_worth_reading(const Snapshot& snapshot, bool for_any_settings) {
    const auto is_known = [](const auto& item) {
        return item.second.vpd != Vpd::unread && item.second.vpd != Vpd::failed;
    };
    if (std::ranges::all_of(snapshot.functions, is_known))
        return {};
    std::set<std::string> relevant_slots;
    for (const Port& port : snapshot.ports)
        if (port.counted() || (for_any_settings && port.is_infiniband()))
            relevant_slots.insert(slot_of(snapshot, port.pci_function()));
    std::map<std::string, Slot> slots = survey_slots(snapshot);
    for (const PendingAdapter& adapter : for_any_settings ? find_pending(snapshot, {}, slots) : snapshot.pending)
        relevant_slots.insert(slot_of(snapshot, adapter.pci));

    std::vector<std::string> addresses;
    for (const auto& [address, function] : snapshot.functions) {
        const std::string slot = slot_of(snapshot, address);
        if (function.parent.empty() && relevant_slots.contains(slot) &&
            (function.vpd == Vpd::unread || (function.vpd == Vpd::failed && slots[slot].looks_like_bridge())))
            addresses.push_back(address);
    }
    return addresses;
}

void mark_sub_devices(std::vector<Port>& ports) {
    std::map<std::string, unsigned> port_counts;
    for (const Port& port : ports)
        ++port_counts[port.device];
    // The device with the lowest rank is the parent. A sub-device may have any name, but it has no verbs node, and it
    // has one port for each plane.
    const auto sub_device_rank = [&](const Port& port) {
        const bool has_default_name = port.device.starts_with("mlx") || port.device.starts_with("ib");
        return std::tuple(!port.is_infiniband(), !port.has_verbs_node.value_or(false),
                          port.device.find("smi") != std::string::npos, port_counts.at(port.device), !has_default_name);
    };

    std::map<std::string, const Port*> parents;
    for (const Port& port : ports) {
        const Port*& parent = parents[port.adapter];
        if (parent == nullptr || sub_device_rank(port) < sub_device_rank(*parent))
            parent = &port;
    }
    for (Port& port : ports) {
        const bool is_parent = parents.at(port.adapter)->device == port.device;
        // A sub-device with the usual name, smiN, is recognised even if its parent is hidden, as in a container.
        port.sub_device =
            port.is_infiniband() &&
            (!is_parent || (glob_matches("smi[0-9]*", port.device) && !port.has_verbs_node.value_or(false)));
        if (!is_parent)
            port.adapter += "/" + port.device;
    }
}

} // namespace ib_ready
