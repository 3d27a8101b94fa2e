#include "core/judge/sub_devices.hpp"

#include "core/text.hpp"

#include <tuple>

namespace ibready {

void mark_sub_devices(std::vector<Port>& ports) {
    std::map<std::string, unsigned> port_counts;
    for (const Port& port : ports)
        ++port_counts[port.device];
    // A sub-device may have any name, but it has no verbs node, and one port for each plane.
    const auto oddness = [&](const Port& port) {
        const bool drivers_name = port.device.starts_with("mlx") || port.device.starts_with("ib");
        return std::tuple(!port.is_infiniband(), !port.has_verbs_node, port.device.find("smi") != std::string::npos,
                          port_counts.at(port.device), !drivers_name);
    };

    std::map<std::string, const Port*> parents;
    for (const Port& port : ports) {
        const Port*& parent = parents[port.adapter];
        if (parent == nullptr || oddness(port) < oddness(*parent))
            parent = &port;
    }
    for (Port& port : ports) {
        const bool is_parent = parents.at(port.adapter)->device == port.device;
        // Under its usual name it is known even where its parent is hidden, as in a container.
        port.sub_device =
            port.is_infiniband() && (!is_parent || (glob_matches("smi[0-9]*", port.device) && !port.has_verbs_node));
        if (!is_parent)
            port.adapter += "/" + port.device;
    }
}

} // namespace ibready
