#include "sys/local/inventory.hpp"

#include "core/judge/sub_devices.hpp"
#include "core/parse/sysfs_values.hpp"
#include "core/text.hpp"
#include "sys/local/pci.hpp"

#include <set>

namespace ibready {
namespace {

// Only a folder that is not there says that there is nothing in it.
std::vector<std::string> list_or_fault(const Tree& tree, const std::string& path, Snapshot& snapshot) {
    Listing listing = tree.list(path);
    if (listing.error != 0 && listing.error != ENOENT)
        snapshot.scan_fault = {listing.error == EACCES || listing.error == EPERM ? Reason::no_access
                                                                                 : Reason::unreadable,
                               "cannot list " + path + " in sysfs: " + error_text(listing.error)};
    return std::move(listing.names);
}

void read_link_layer(const Tree& tree, Port& port) {
    const FileText layer = tree.read(port_folder(port.device, port.number) + "link_layer");
    if (!layer.text.empty())
        port.link_layer = layer.text == "IB" ? "InfiniBand" : layer.text; // as old OFED spells it
    else if (layer.error != ENOENT)
        port.reading.link_error = "link_layer: " + (layer.error == 0 ? "empty" : error_text(layer.error));
}

void add_device(const Tree& tree, const std::string& name, bool with_guids, Snapshot& snapshot) {
    const std::string folder = device_folder(name);
    const std::string parent = tree.link_name(folder + "device");
    Port common;
    common.device = name;
    common.adapter = parent.empty() ? name : parent;
    common.pci = is_pci_address(parent) ? parent : "";
    if (with_guids)
        common.node_guid = parse_guid(tree.text(folder + "node_guid"));

    const size_t before = snapshot.ports.size();
    for (const std::string& entry : list_or_fault(tree, folder + "ports", snapshot)) {
        const auto number = parse_digits(entry);
        if (!number || *number > UINT16_MAX)
            continue;
        Port& port = snapshot.ports.emplace_back(common);
        port.number = static_cast<int>(*number);
        read_link_layer(tree, port);
        if (with_guids)
            if (const auto gid = parse_gid(tree.text(port_folder(name, port.number) + "gids/0")); gid && gid->guid != 0)
                port.guid = gid->guid;
    }
    if (snapshot.ports.size() == before)
        snapshot.portless.push_back({name, common.pci});
}

void add_functions(const Tree& tree, Snapshot& snapshot) {
    std::map<std::string, std::string> folders;
    for (const std::string& address : list_or_fault(tree, "bus/pci/devices", snapshot))
        folders[address] = "bus/pci/devices/" + address + "/";
    for (const Port& port : snapshot.ports)
        if (!port.pci.empty())
            folders.emplace(port.pci, device_folder(port.device) + "device/");
    for (const auto& [address, folder] : folders)
        if (auto function = read_pci_function(tree, folder))
            snapshot.functions[address] = std::move(*function);

    for (Port& port : snapshot.ports) {
        const auto function = snapshot.functions.find(port.pci);
        port.omni_path = function == snapshot.functions.end()
                             ? port.device.starts_with("hfi1_") || port.device.starts_with("opa")
                             : function->second.omni_path;
    }
}

void find_verbs_nodes(const Tree& tree, std::vector<Port>& ports) {
    std::map<std::string, std::set<std::string>> devices;
    for (const Port& port : ports)
        devices[port.adapter].insert(port.device);
    for (Port& port : ports) {
        if (devices[port.adapter].size() == 1 && !port.device.starts_with("smi"))
            continue;
        const std::string folder = device_folder(port.device) + "device/infiniband_verbs/";
        for (const std::string& node : tree.list(folder).names)
            port.has_verbs_node |= tree.text(folder + node + "/ibdev") == port.device;
    }
}

} // namespace

Snapshot take_inventory(const Tree& tree, bool with_guids) {
    Snapshot snapshot;
    // Devices before PCI: one that registers in between then shows as pending, never as absent.
    for (const std::string& name : list_or_fault(tree, "class/infiniband", snapshot))
        add_device(tree, name, with_guids, snapshot);
    add_functions(tree, snapshot);
    find_verbs_nodes(tree, snapshot.ports);
    mark_sub_devices(snapshot.ports);
    if (snapshot.ports.empty() && tree.is_live() && tree.access_error("class") != 0)
        snapshot.scan_fault = {Reason::no_access, "sysfs is not mounted on /sys"};
    return snapshot;
}

} // namespace ibready
