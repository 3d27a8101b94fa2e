#include "app/listing.hpp"

#include <algorithm>

namespace ibready {

Settings without_rules(Settings settings) {
    if (settings.infiniband == Expectation::off)
        settings.infiniband = Expectation::automatic;
    for (Group& group : settings.groups) {
        Group bare;
        bare.name = group.name;
        bare.ports = group.ports;
        group = bare;
    }
    return settings;
}

std::vector<Port> listed_ports(const Context& context, const Settings& settings, const Snapshot& snapshot) {
    // Flags set the unnamed group, which comes first.
    const Group everything;
    const Group& group =
        context.options.sets("Ports") && settings.groups.front().name.empty() ? settings.groups.front() : everything;
    std::vector<Port> ports;
    std::copy_if(snapshot.ports.begin(), snapshot.ports.end(), std::back_inserter(ports),
                 [&](const Port& port) { return group.holds(port); });
    return ports;
}

} // namespace ibready
