#include "hosts.hpp"

#include "config/ini.hpp"
#include "config/merge.hpp"
#include "config/options.hpp"
#include "gate/assess.hpp"
#include "gate/roles.hpp"

#include <algorithm>

namespace ib_ready {

Settings settings_from(const std::string& text, When phase) {
    const HostIdentity host{"gpu07", "DGX H100"};
    return make_settings(merge_sections(parse_settings_file(text, "test.conf"), host), host, phase);
}

Port& Host::add(const std::string& device, std::string pci) {
    if (pci.empty())
        pci = "0000:" + std::to_string(10 + hardware.ports.size()) + ":00.0";
    add_function(pci);
    Port& port = hardware.ports.emplace_back();
    port.device = device;
    port.number = 1;
    port.adapter = port.pci = pci;
    port.link_layer = "InfiniBand";
    port.reading.link = link_active;
    port.reading.rate = port.details.rate = Rate{200000, "4X HDR"};
    return port;
}

PciFunction& Host::add_function(const std::string& pci) {
    PciFunction& function = hardware.functions[pci];
    function.infiniband_capable = true;
    function.vpd = Vpd::ordinary;
    return function;
}

Port& Host::port(const std::string& device) {
    return *std::find_if(hardware.ports.begin(), hardware.ports.end(),
                         [&](const Port& port) { return port.device == device; });
}

Snapshot Host::look(const Settings& settings) const {
    Snapshot snapshot = hardware;
    mark_sub_devices(snapshot.ports);
    assign_roles(snapshot, settings, seen);
    return snapshot;
}

Assessment Host::judge(const std::string& settings) const {
    const Settings parsed = settings_from(settings);
    return assess(look(parsed), parsed);
}

Host rails(int count) {
    Host host;
    for (int i = 0; i < count; ++i)
        host.add("mlx5_" + std::to_string(i));
    return host;
}

} // namespace ib_ready
