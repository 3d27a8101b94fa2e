#include "host/rdma_devices.hpp"

#include "model/sysfs_values.hpp"
#include "os/verbs.hpp"

namespace ib_ready {

std::vector<std::string> list_or_fault(const Tree& tree, const std::string& path, Fault& inventory_fault) {
    Listing listing = tree.list(path);
    if (listing.error != 0 && listing.error != ENOENT)
        inventory_fault = {listing.error == EACCES || listing.error == EPERM ? Reason::no_access : Reason::unreadable,
                           "cannot list " + path + " in sysfs: " + error_text(listing.error)};
    return std::move(listing.names);
}

static void read_link_layer(const Tree& tree, Port& port) {
    const FileText layer = tree.read(port_folder(port.device, port.number) + "link_layer");
    if (!layer.text.empty())
        port.link_layer = layer.text == "IB" ? "InfiniBand" : layer.text; // as old OFED spells it
    else if (layer.error != ENOENT)
        port.reading.fault = {Reason::unreadable,
                              "link_layer: " + (layer.error == 0 ? "empty" : error_text(layer.error))};
}

// Returns nothing if sysfs could not be read.
static std::optional<bool> has_verbs_node(const Tree& tree, const std::string& device) {
    const ListedVerbsNode node = listed_verbs_node(tree, device);
    return node.is_certain ? std::optional(!node.name.empty()) : std::nullopt;
}

// The result of reading one RDMA device's folder.
struct Device {
    // What all its ports have in common.
    Port common;
    std::vector<Port> ports;
    Fault inventory_fault;

    // A device is partial while the kernel adds, renames or removes it.
    [[nodiscard]] bool is_partial() const {
        return ports.empty() || std::ranges::any_of(ports, [](const Port& port) { return !port.link_layer; });
    }
};

static Device read_device(const Tree& tree, const std::string& name) {
    const std::string folder = device_folder(name);
    const std::string parent = tree.link_name(folder + "device");
    Device device;
    Port& common = device.common;
    common.device = name;
    common.adapter = parent.empty() ? name : parent;
    common.pci = is_pci_address(parent) ? parent : "";
    if (glob_matches("*.sf.[0-9]*", parent))
        if (const auto above = tree.ancestors(folder + "device"); !above.empty() && is_pci_address(above.front()))
            common.parent_pci = above.front();
    common.node_guid = parse_guid(tree.text(folder + "node_guid"));
    common.has_verbs_node = has_verbs_node(tree, name);

    for (const std::string& entry : list_or_fault(tree, folder + "ports", device.inventory_fault)) {
        const auto number = parse_digits(entry);
        if (!number || *number > UINT16_MAX)
            continue;
        Port& port = device.ports.emplace_back(common);
        port.number = static_cast<int>(*number);
        read_link_layer(tree, port);
        const auto gid = parse_gid(tree.text(port_folder(name, port.number) + "gids/0"));
        if (gid && gid->guid != 0)
            port.guid = gid->guid;
        if (gid && gid->prefix != 0 && port.is_infiniband())
            port.subnet_prefix = gid->prefix;
    }
    return device;
}

// Devices may be added, removed or renamed while they are read, so the folder is listed again until nothing is new. A
// device that is no longer listed is dropped. A partial device is read again.
static std::vector<Device> read_devices(const Tree& tree, Fault& inventory_fault) {
    constexpr int last_pass = 3;
    std::map<std::string, Device> known;
    std::vector<std::string> names;
    for (int pass = 0; pass <= last_pass; ++pass) {
        names = list_or_fault(tree, "class/infiniband", inventory_fault);
        // A device that is new in the last pass is left for the next look, since there is no pass to confirm it.
        if (pass == last_pass) {
            std::erase_if(names, [&](const std::string& name) { return !known.contains(name); });
            break;
        }
        bool has_news = false;
        for (const std::string& name : names) {
            if (known.contains(name) && !known.at(name).is_partial())
                continue;
            known[name] = read_device(tree, name);
            has_news = true;
        }
        if (!has_news)
            break;
    }
    std::vector<Device> devices;
    devices.reserve(names.size());
    for (const std::string& name : names)
        devices.push_back(std::move(known.at(name)));
    return devices;
}

// A sub-function or a software device such as rxe has no ports while it is added or removed. It must not be mistaken
// for a pending adapter.
static bool is_made_by_software(const Tree& tree, const Port& common) {
    const std::vector<std::string> above = tree.ancestors(device_folder(common.device));
    return common.pci.empty() && above.size() >= 2 && (above[1] == "virtual" || glob_matches("*.sf.[0-9]*", above[1]));
}

void add_devices(const Tree& tree, Snapshot& snapshot) {
    for (Device& device : read_devices(tree, snapshot.inventory_fault)) {
        if (device.inventory_fault)
            snapshot.inventory_fault = device.inventory_fault;
        if (device.ports.empty() && !is_made_by_software(tree, device.common))
            snapshot.portless.push_back({device.common.device, device.common.pci});
        std::ranges::move(device.ports, std::back_inserter(snapshot.ports));
    }
}

} // namespace ib_ready
