#include "sys/local/pci.hpp"

#include "core/text.hpp"

namespace ibready {
namespace {

constexpr uint64_t mellanox = 0x15b3;

namespace pci_class {
constexpr uint64_t network = 0x02, infiniband = 0x0207, omni_path = 0x0208, other_network = 0x0280,
                   old_infiniband = 0x0c06;
}

// ConnectX-3 has one class for both link layers, but mlx4_core tells each port's mode: "ib", "auto (eth)".
std::optional<bool> mlx4_has_infiniband(const Tree& tree, const std::string& folder) {
    const std::string modes = tree.text(folder + "mlx4_port1") + tree.text(folder + "mlx4_port2");
    if (modes.empty())
        return std::nullopt;
    return modes.find("ib") != std::string::npos || modes.find("eth") == std::string::npos;
}

} // namespace

std::optional<PciFunction> read_pci_function(const Tree& tree, const std::string& folder) {
    const FileText class_file = tree.read(folder + "class");
    // What cannot be ruled out counts as an adapter.
    const bool unknown = class_file.error != 0 && class_file.error != ENOENT && class_file.error != ENODEV;
    const uint64_t kind = unknown ? pci_class::infiniband : parse_number(class_file.text).value_or(0) >> 8U;
    if (kind >> 8U != pci_class::network && kind != pci_class::old_infiniband)
        return std::nullopt;

    PciFunction function;
    function.folder = folder;
    const std::string driver = tree.link_name(folder + "driver");
    function.given_away = driver == "vfio-pci" || driver == "pci-stub" || driver.ends_with("_vfio_pci");
    function.parent = tree.link_name(folder + "physfn");
    function.omni_path = kind == pci_class::omni_path || driver == "hfi1";
    function.infiniband_capable = kind == pci_class::infiniband || kind == pci_class::old_infiniband ||
                                  function.omni_path ||
                                  (kind == pci_class::other_network && tree.number(folder + "vendor") == mellanox);
    if (const auto modes_say = driver == "mlx4_core" ? mlx4_has_infiniband(tree, folder) : std::nullopt)
        function.infiniband_capable = function.promises_infiniband = *modes_say;
    return function;
}

bool lacks_vpd(const Tree& tree, const std::string& folder) {
    return tree.access_error(folder + "vpd") == ENOENT && tree.access_error(folder) == 0;
}

} // namespace ibready
