// One look at the host, as plain data. An empty optional was not read, or could not be.
#pragma once

#include "core/counters.hpp"
#include "core/fabric.hpp"

namespace ibready {

namespace port_state {
inline constexpr int down = 1, init = 2, armed = 3, active = 4, active_defer = 5;
}
namespace phys_state {
inline constexpr int polling = 2, disabled = 3, link_up = 5;
}

struct Rate {
    uint32_t mbps = 0;
    // "4X HDR"
    std::string lanes;
};

struct Link {
    std::optional<int> state;
    std::optional<int> phys_state;
    std::optional<uint32_t> lid;
    std::optional<uint32_t> sm_lid;

    bool operator==(const Link&) const = default;
};

struct PcieLink {
    unsigned width = 0;
    unsigned max_width = 0;
    unsigned megatransfers = 0;
    unsigned max_megatransfers = 0;
};

// A network interface that sits on a port.
struct Netdev {
    std::string name;
    std::optional<unsigned> mtu;
    // IPoIB's "datagram" or "connected".
    std::optional<std::string> mode;
};

// What must be asked of the adapter, and so may fail or hang.
struct Reading {
    Link link;
    std::string link_error;
    std::optional<Rate> rate;
    std::optional<unsigned> mtu;
    Fault mtu_fault;
    std::optional<PcieLink> pcie;
    Fault pcie_fault;
    std::optional<std::vector<uint16_t>> pkeys;
    Counters counters;
    std::optional<std::vector<Netdev>> netdevs;
};

enum class Role { counted, ethernet, management, virtual_function, ignored };

struct Port {
    std::string device;
    int number = 0;
    // Tells the device from all others and survives a rename.
    std::string adapter;
    // Empty if the device is not a PCI function.
    std::string pci;
    // Empty where there is no such file, which means InfiniBand.
    std::optional<std::string> link_layer;
    std::optional<uint64_t> guid;
    std::optional<uint64_t> node_guid;
    bool omni_path = false;
    // Only looked up where several devices share a PCI function.
    bool has_verbs_node = false;
    bool sub_device = false;
    // Of a lost port: it was a VF that this host made, or no PCI function. Those come and go by design.
    bool transient = false;

    Reading reading;
    bool stalled = false;
    // How often a verbs event has reported the link lost.
    unsigned drops = 0;
    FabricFindings fabric;

    Role role = Role::counted;
    // Set while it is unknown whether this is a management function.
    Fault role_doubt;

    [[nodiscard]] std::string name() const { return device + ":" + std::to_string(number); }
    [[nodiscard]] std::string id() const { return adapter + ":" + std::to_string(number); }
    [[nodiscard]] bool counted() const { return role == Role::counted; }
    [[nodiscard]] bool is_infiniband() const { return link_layer.value_or("InfiniBand") == "InfiniBand"; }
    // ACTIVE with a valid SM LID.
    [[nodiscard]] bool is_up() const;
};

enum class Vpd { unread, ordinary, management, denied, failed };

// A PCI function that is, or may be, an InfiniBand adapter.
struct PciFunction {
    // Below the sysfs root.
    std::string folder;
    bool infiniband_capable = false;
    // The driver says that a port is InfiniBand, so an Ethernet one that registers first is not all.
    bool promises_infiniband = false;
    bool omni_path = false;
    // Bound to vfio-pci or pci-stub.
    bool given_away = false;
    // The physical function of a VF.
    std::string parent;
    Vpd vpd = Vpd::unread;
};

// An RDMA device whose ports have not appeared yet.
struct PortlessDevice {
    std::string name;
    std::string pci;
};

// An adapter that may still bring a counted port: by PCI address, or else by device name.
struct PendingAdapter {
    std::string name;
    std::string pci;
};

struct Interface {
    bool present = false;
    bool up = false;
    bool carrier = false;
    unsigned mtu = 0;
    // Unknown on a sysfs tree.
    std::optional<bool> has_address;
    Fault fault;
};

struct Snapshot {
    // Sorted by device name and port number.
    std::vector<Port> ports;
    std::vector<PortlessDevice> portless;
    std::map<std::string, PciFunction> functions;
    // By the names in Interface=.
    std::map<std::string, Interface> interfaces;
    // sysfs itself could not be listed, so nothing can be said to be absent.
    Fault scan_fault;

    std::vector<PendingAdapter> pending;
    // Counted earlier in this boot, and gone now.
    std::vector<Port> lost;

    // False while a read is late, but not yet late enough to be called stalled.
    bool complete = true;
    // A question to the fabric is on its way.
    bool asking = false;
};

std::string state_name(int state);
std::string phys_state_name(int state);
std::string sm_state_name(int state);
std::string_view role_name(Role role);
std::string_view node_type_name(NodeType type);
std::string format_gbps(uint32_t mbps);
std::string format_guid(uint64_t guid);
std::string format_peer(const Peer& peer);

} // namespace ibready
