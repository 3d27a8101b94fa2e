#include "host/inventory.hpp"

#include "gate/assess.hpp"
#include "model/sysfs_values.hpp"

#include <sys/utsname.h>

constexpr uint64_t mellanox_vendor_id = 0x15b3;

namespace pci_class {
constexpr uint64_t network = 0x02, infiniband = 0x0207, omni_path = 0x0208, other_network = 0x0280,
                   other_memory = 0x0580, old_infiniband = 0x0c06;
}

// Empty for a function that is no network adapter.
static std::optional<PciFunction> read_pci_function(const Tree& tree, const std::string& folder) {
    const FileText class_file = tree.read(folder + "class");
    // A function whose class cannot be read may be an adapter, and so counts as InfiniBand.
    const bool is_unreadable = class_file.error != 0 && class_file.error != ENOENT && class_file.error != ENODEV;
    const uint64_t class_code = is_unreadable ? pci_class::infiniband : parse_number(class_file.text).value_or(0) >> 8U;
    // Without working firmware an adapter shows as a memory controller, and does not tell its link layer.
    const bool in_flash_recovery =
        class_code == pci_class::other_memory && tree.number(folder + "vendor") == mellanox_vendor_id;
    if (class_code >> 8U != pci_class::network && class_code != pci_class::old_infiniband && !in_flash_recovery)
        return std::nullopt;

    PciFunction function;
    function.folder = folder;
    const std::string driver = tree.link_name(folder + "driver");
    function.in_flash_recovery = in_flash_recovery;
    function.has_driver = !driver.empty();
    function.passed_through = driver == "vfio-pci" || driver == "pci-stub" || driver.ends_with("_vfio_pci");
    function.parent = tree.link_name(folder + "physfn");
    function.omni_path = class_code == pci_class::omni_path || driver == "hfi1";
    function.infiniband_capable =
        class_code == pci_class::infiniband || class_code == pci_class::old_infiniband || function.omni_path ||
        in_flash_recovery ||
        (class_code == pci_class::other_network && tree.number(folder + "vendor") == mellanox_vendor_id);
    // ConnectX-3 has one class for both link layers, but mlx4_core tells each port's mode: "ib", "auto (eth)".
    for (int port = 1; driver == "mlx4_core" && port <= 2; ++port) {
        const std::string mode = tree.text(folder + "mlx4_port" + std::to_string(port));
        if (mode.starts_with("auto"))
            function.sensing_ports.insert(port);
        if (!mode.empty())
            function.infiniband_capable = function.promises_infiniband |= mode.find("eth") == std::string::npos;
    }
    // Reading VPD can block and so needs a worker, but finding that there is no VPD file does not.
    if (tree.access_error(folder + "vpd") == ENOENT)
        function.vpd = Vpd::ordinary;
    else
        function.identity = tree.inode(folder);
    return function;
}

// A missing folder counts as empty. Any other error sets the scan fault, since devices may be hidden.
static std::vector<std::string> list_or_fault(const Tree& tree, const std::string& path, Snapshot& snapshot) {
    Listing listing = tree.list(path);
    if (listing.error != 0 && listing.error != ENOENT)
        snapshot.scan_fault = {listing.error == EACCES || listing.error == EPERM ? Reason::no_access
                                                                                 : Reason::unreadable,
                               "cannot list " + path + " in sysfs: " + error_text(listing.error)};
    return std::move(listing.names);
}

static void read_link_layer(const Tree& tree, Port& port) {
    const FileText layer = tree.read(port_folder(port.device, port.number) + "link_layer");
    if (!layer.text.empty())
        port.link_layer = layer.text == "IB" ? "InfiniBand" : layer.text; // as old OFED spells it
    else if (layer.error != ENOENT)
        port.reading.fault = {Reason::unreadable,
                              "fails: link_layer: " + (layer.error == 0 ? "empty" : error_text(layer.error))};
}

static void add_device(const Tree& tree, const std::string& name, Snapshot& snapshot) {
    const std::string folder = device_folder(name);
    const std::string parent = tree.link_name(folder + "device");
    Port common;
    common.device = name;
    common.adapter = parent.empty() ? name : parent;
    common.pci = is_pci_address(parent) ? parent : "";
    if (glob_matches("*.sf.[0-9]*", parent))
        if (const auto above = tree.ancestors(folder + "device"); !above.empty() && is_pci_address(above.front()))
            common.parent_pci = above.front();
    common.node_guid = parse_guid(tree.text(folder + "node_guid"));

    const size_t before = snapshot.ports.size();
    for (const std::string& entry : list_or_fault(tree, folder + "ports", snapshot)) {
        const auto number = parse_digits(entry);
        if (!number || *number > UINT16_MAX)
            continue;
        Port& port = snapshot.ports.emplace_back(common);
        port.number = static_cast<int>(*number);
        read_link_layer(tree, port);
        const auto gid = parse_gid(tree.text(port_folder(name, port.number) + "gids/0"));
        if (gid && gid->guid != 0)
            port.guid = gid->guid;
        if (gid && gid->prefix != 0 && port.is_infiniband())
            port.subnet_prefix = gid->prefix;
    }
    if (snapshot.ports.size() == before)
        snapshot.portless.push_back({name, common.pci});
}

static void add_functions(const Tree& tree, Snapshot& snapshot) {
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

// Only for the devices that may be sub-devices, which mark_sub_devices() tells by their lack of a verbs node.
static void find_verbs_nodes(const Tree& tree, std::vector<Port>& ports) {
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

std::vector<std::string> own_interfaces(const Tree& tree, const std::string& device, int port) {
    const std::string net = device_folder(device) + "device/net/";
    std::vector<std::string> names = tree.list(net).names;
    std::erase_if(names, [&](const std::string& name) {
        // Older kernels give the port's index in dev_id, newer ones in dev_port.
        const uint64_t index = std::max(tree.number(net + name + "/dev_port").value_or(0),
                                        tree.number(net + name + "/dev_id").value_or(0));
        return std::cmp_not_equal(index + 1, port);
    });
    return names;
}

// Only if a name in the settings matches no device, since it may then be an interface's.
static void find_interface_names(const Tree& tree, const Settings& settings, std::vector<Port>& ports) {
    const auto has_stray_name = [&](const std::vector<Selector>& selectors) {
        return std::ranges::any_of(selectors, [&](const Selector& selector) { return selector.is_stray_name(ports); });
    };
    if (has_stray_name(settings.ignore) || std::ranges::any_of(settings.groups, has_stray_name, &Group::ports) ||
        std::ranges::any_of(settings.inactive_groups, has_stray_name, &Group::ports))
        for (Port& port : ports)
            port.interface_names = own_interfaces(tree, port.device, port.number);
}

Snapshot take_inventory(const Tree& tree, const Settings& settings) {
    Snapshot snapshot;
    // Devices are listed before PCI functions, so that an adapter that appears in between is pending, never absent.
    const std::vector<std::string> devices = list_or_fault(tree, "class/infiniband", snapshot);
    snapshot.ports.reserve(devices.size());
    for (const std::string& name : devices)
        add_device(tree, name, snapshot);
    add_functions(tree, snapshot);
    find_verbs_nodes(tree, snapshot.ports);
    mark_sub_devices(snapshot.ports);
    find_interface_names(tree, settings, snapshot.ports);
    if (snapshot.ports.empty() && tree.is_live() && tree.access_error("class") != 0)
        snapshot.scan_fault = {Reason::no_access, "sysfs is not mounted on /sys"};
    return snapshot;
}

std::string short_host_name() {
    utsname system{};
    uname(&system);
    const std::string name = system.nodename;
    return name.substr(0, name.find('.'));
}

HostIdentity host_identity(const Tree& tree) {
    HostIdentity host{short_host_name(), tree.text("class/dmi/id/product_name")};
    if (host.product.empty())
        host.product = tree.text("devices/virtual/dmi/id/product_name");
    return host;
}
