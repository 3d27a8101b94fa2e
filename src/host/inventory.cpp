#include "host/inventory.hpp"

#include "gate/assess.hpp"
#include "gate/roles.hpp"
#include "host/rdma_devices.hpp"

#include <sys/utsname.h>

namespace ib_ready {

constexpr uint64_t mellanox_vendor_id = 0x15b3;

namespace pci_class {
constexpr uint64_t network = 0x02, infiniband = 0x0207, omni_path = 0x0208, other_network = 0x0280,
                   other_memory = 0x0580, old_infiniband = 0x0c06;
}

// Returns nothing if the function is not a network adapter.
static std::optional<PciFunction> read_pci_function(const Tree& tree, const std::string& folder) {
    const FileText class_file = tree.read(folder + "class");
    // A function whose class cannot be read may be an adapter, and so counts as InfiniBand.
    const bool is_unreadable = class_file.error != 0 && class_file.error != ENOENT && class_file.error != ENODEV;
    const uint64_t class_code = is_unreadable ? pci_class::infiniband : parse_number(class_file.text).value_or(0) >> 8U;
    // Without working firmware, an adapter appears as a memory controller and reports no link layer.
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
    // ConnectX-3 has one PCI class for both link layers. mlx4_core reports each port's mode, such as "ib" or "auto
    // (eth)".
    for (int port = 1; driver == "mlx4_core" && port <= 2; ++port) {
        const std::string mode = tree.text(folder + "mlx4_port" + std::to_string(port));
        if (mode.starts_with("auto"))
            function.sensing_ports.insert(port);
        if (!mode.empty())
            function.infiniband_capable = function.promises_infiniband |= mode.find("eth") == std::string::npos;
    }
    // Reading VPD can block, so a worker does that. Testing whether the file exists is safe here.
    if (tree.access_error(folder + "vpd") == ENOENT)
        function.vpd = Vpd::ordinary;
    else
        function.identity = tree.inode(folder);
    return function;
}

// When the kernel removes a VF, it deletes the physfn link before it stops the driver. In between, the VF looks like a
// physical adapter. Since Linux 5.13, the file sriov_vf_msix_count still identifies it as a VF.
static bool is_being_removed(const Tree& tree, const PciFunction& function) {
    return function.parent.empty() && (tree.access_error(function.folder + "sriov_vf_msix_count") != ENOENT ||
                                       tree.access_error(function.folder) == ENOENT);
}

static void add_functions(const Tree& tree, Snapshot& snapshot) {
    std::map<std::string, std::string> folders;
    for (const std::string& address : list_or_fault(tree, "bus/pci/devices", snapshot.inventory_fault))
        folders[address] = "bus/pci/devices/" + address + "/";
    for (const Port& port : snapshot.ports)
        if (!port.pci.empty())
            folders.emplace(port.pci, device_folder(port.device) + "device/");
    for (const auto& [address, folder] : folders) {
        std::optional<PciFunction> function = read_pci_function(tree, folder);
        if (function && is_being_removed(tree, *function))
            std::erase_if(snapshot.ports, [&pci = address](const Port& port) { return port.pci == pci; });
        else if (function)
            snapshot.functions[address] = std::move(*function);
    }

    for (Port& port : snapshot.ports) {
        const auto function = snapshot.functions.find(port.pci);
        port.omni_path = function == snapshot.functions.end()
                             ? port.device.starts_with("hfi1_") || port.device.starts_with("opa")
                             : function->second.omni_path;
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

// Interfaces are looked up only if a name in the settings matches no device. That name may be an interface's.
static void find_interface_names(const Tree& tree, const Settings& settings, std::vector<Port>& ports) {
    const auto has_stray_name = [&](const std::vector<Selector>& selectors) {
        return std::ranges::any_of(selectors, [&](const Selector& selector) { return selector.is_stray_name(ports); });
    };
    if (has_stray_name(settings.ignore) || std::ranges::any_of(settings.groups, has_stray_name, &Group::ports) ||
        std::ranges::any_of(settings.inactive_groups, has_stray_name, &Group::ports))
        for (Port& port : ports)
            port.interface_names = own_interfaces(tree, port.device, port.number);
}

Snapshot list_hardware(const Tree& tree, const Settings& settings) {
    Snapshot snapshot;
    // Devices are listed before PCI functions. An adapter that appears in between then counts as pending, and not as
    // absent.
    add_devices(tree, snapshot);
    add_functions(tree, snapshot);
    mark_sub_devices(snapshot.ports);
    find_interface_names(tree, settings, snapshot.ports);
    if (snapshot.ports.empty() && tree.is_live() && tree.access_error("class") != 0)
        snapshot.inventory_fault = {Reason::no_access, "sysfs is not mounted on /sys"};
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

} // namespace ib_ready
