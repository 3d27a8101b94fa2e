// The settings in force, parsed and checked.
#pragma once

#include "core/settings/selector.hpp"

namespace ibready {

struct InterfaceRule {
    std::string name;
    bool needs_address = true;
    unsigned min_mtu = 0;
};

struct NeighborRule {
    // As the user wrote it, less the port; %H and %d are still to be expanded.
    std::string pattern;
    std::optional<uint64_t> guid;
    std::optional<int> port;
};

enum class When { always, boot, check };

struct Group {
    std::string name;
    std::vector<Selector> ports;
    // Empty for "all".
    std::optional<unsigned> min_ports = 1;
    When when = When::always;
    uint32_t min_mbps = 0;
    bool full_pcie = false;
    unsigned min_mtu = 0;
    std::vector<uint16_t> pkeys;
    std::vector<InterfaceRule> interfaces;
    bool live_sm = false;
    std::vector<Peer> reach;
    std::optional<NeighborRule> neighbor;

    [[nodiscard]] bool asks_fabric() const { return live_sm || !reach.empty() || neighbor; }
    [[nodiscard]] bool holds(const Port& port) const {
        return port.counted() && (ports.empty() || any_matches(ports, port));
    }
};

enum class Expectation { automatic, required, off };

struct HostIdentity {
    std::string short_name;
    std::string product;
};

// Defaults stand in the settings table.
struct Settings {
    HostIdentity host;
    Expectation infiniband = Expectation::automatic;
    Duration timeout{};
    bool wait = true;
    Duration settle{};
    std::vector<Selector> ignore;
    std::string textfile;
    std::string mkey_file;
    std::string node_name_map;
    Duration interval{};
    bool events = false;
    // Never empty.
    std::vector<Group> groups;
};

} // namespace ibready
