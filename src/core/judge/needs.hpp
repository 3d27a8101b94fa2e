// What must be read or asked about a port. A rule that is not set costs nothing.
#pragma once

#include "core/settings/settings.hpp"

namespace ibready {

// What a mode wants beyond the verdict.
struct Extras {
    bool guids = false;
    bool rate = false;
    bool link_errors = false;
    bool all_counters = false;
    // Everything that --status shows, of every port.
    bool status = false;
};

struct PortNeeds {
    int number = 0;
    // Without it, only the link of a port that is not ACTIVE is read.
    bool even_if_down = false;
    bool rate = false;
    bool mtu = false;
    bool pcie = false;
    bool netdevs = false;
    bool link_errors = false;
    bool all_counters = false;
    std::vector<uint16_t> pkeys;
};

// Empty if the port need not be touched.
std::optional<PortNeeds> port_needs(const Port& port, const Settings& settings, const Extras& extras);

FabricQuestions fabric_needs(const Port& port, const Settings& settings);
std::vector<std::string> interface_needs(const Settings& settings);
bool has_fabric_rules(const Settings& settings);
bool selects_by_guid(const Settings& settings);

} // namespace ibready
