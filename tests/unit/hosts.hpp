// Hosts and settings, declared inline.
#pragma once

#include "gate/assess.hpp"

namespace ib_ready {

// As host gpu07, a "DGX H100", would read that file.
Settings settings_from(const std::string& text, When phase = When::boot);

struct Host {
    // An ACTIVE 200 Gb/s port on a PCI slot of its own, or on the function given.
    Port& add(const std::string& device, std::string pci = "");
    PciFunction& add_function(const std::string& pci);
    Port& port(const std::string& device);

    [[nodiscard]] Snapshot look(const Settings& settings) const;
    [[nodiscard]] Assessment judge(const std::string& settings = "") const;
    [[nodiscard]] std::string line(const std::string& settings = "") const { return judge(settings).line(); }

    Snapshot hardware;
    std::vector<Port> seen;
};

Host rails(int count);

inline constexpr Link link_active{port_state::active, phys_state::link_up, 7, 1};
inline constexpr Link link_init{port_state::init, phys_state::link_up, 0xffff, 0};
inline constexpr Link link_down{port_state::down, 2, 0xffff, 0};

} // namespace ib_ready
