// A snapshot is what is known of the host, as plain data. An empty optional was not read, or could not be read.
#pragma once

#include "model/counters.hpp"
#include "model/fabric.hpp"
#include "model/pcie.hpp"

namespace ib_ready {

namespace port_state {
inline constexpr int down = 1, init = 2, armed = 3, active = 4, active_defer = 5;
}
namespace phys_state {
inline constexpr int disabled = 3, link_up = 5, error_recovery = 6;
}

struct Rate {
    uint32_t mbps = 0;
    // "4X HDR"
    std::string lanes;
};
IB_WIRE_FIELDS(Rate, mbps, lanes)

struct Link {
    std::optional<int> state;
    std::optional<int> phys_state;
    std::optional<uint32_t> lid;
    std::optional<uint32_t> sm_lid;

    bool operator==(const Link&) const = default;
    // A VF's state need not follow the cable. Error recovery is a part of a working link, and 0 means not reported.
    [[nodiscard]] bool is_physically_down() const {
        return phys_state > 0 && phys_state != phys_state::link_up && phys_state != phys_state::error_recovery;
    }
};

struct PkeySlot {
    unsigned index = 0;
    uint16_t pkey = 0;

    [[nodiscard]] bool is_full_member() const { return (pkey & 0x8000U) != 0; }
};

// A network interface that sits on a port.
struct Netdev {
    std::string name;
    std::optional<unsigned> mtu;
    // IPoIB's "datagram" or "connected".
    std::optional<std::string> mode;
};
IB_WIRE_FIELDS(Netdev, name, mtu, mode)

// What must be asked of the adapter, and so may fail or hang.
struct PortReading {
    Link link;
    // Why the link, or a part of it, is missing. failed_query() makes a sentence of it.
    Fault fault;
    Result<Rate> rate;
    Result<unsigned> mtu;
    Result<PciePath> pcie;
    Result<std::string> firmware;
    // As much of the partition table as the rules need. The fault is set if a slot could not be read.
    Result<std::vector<uint16_t>> pkeys;
    bool has_all_pkeys = false;
    Counters counters;
    // Of the counters that a rule wants: those that the port does not have, and why others could not be read.
    std::vector<std::string> absent_counters;
    std::map<std::string, Fault> counter_faults;
    Result<std::vector<Netdev>> netdevs;
    // Such as "uverbs0". The fault is set as well if ordinary users may not open the node.
    Result<std::string> verbs_node;
    // The rest is only ever shown.
    std::string board_id;
    // The same for all functions of one card.
    std::optional<uint64_t> system_guid;
    // The slots of the partition table that are in use.
    std::optional<std::vector<PkeySlot>> partitions;
    std::vector<Remark> remarks;
};
IB_WIRE_FIELDS(PortReading, link, fault, rate, mtu, pcie, pkeys, has_all_pkeys, counters, absent_counters,
               counter_faults, netdevs, verbs_node, firmware, board_id, system_guid, partitions, remarks)

enum class Role { counted, ethernet, management, virtual_function, ignored };

// What is remembered of a port that has worked on this machine, in this boot or an earlier one.
struct TrackRecord {
    // The port is one of the most ports that have been up together.
    bool expected = false;
    uint32_t best_mbps = 0;
    bool had_verbs_node = false;
    // Ignore= has named the port. A run with other settings must not take it for the new place of a lost cable.
    bool was_ignored = false;
};

struct Port {
    // From the inventory.
    std::string device;
    int number = 0;
    // Tells the device from all others and survives a rename.
    std::string adapter;
    // Empty if the device is not a PCI function.
    std::string pci;
    // For a sub-function, the PCI function that it is a part of.
    std::string parent_pci;
    // Empty where there is no such file, which means InfiniBand.
    std::optional<std::string> link_layer;
    std::optional<uint64_t> guid;
    std::optional<uint64_t> node_guid;
    std::optional<uint64_t> subnet_prefix;
    bool omni_path = false;
    // Whether sysfs lists a verbs device. Empty if that could not be read.
    std::optional<bool> has_verbs_node;
    bool sub_device = false;
    // Its own network interfaces. Only looked up where a selector may have named one by mistake.
    std::vector<std::string> interface_names;
    // In the record of seen ports: a VF that this host made, or no PCI function. Those come and go by design.
    bool transient = false;
    // In the record of seen ports: no run has found the port up in this boot.
    bool never_up = false;

    // From assign_roles().
    Role role = Role::counted;
    // Set while it is unknown whether this is a management function.
    Fault role_doubt;
    // The port counts, though its VPD could not be read and might mark it as a management port.
    bool vpd_unread = false;

    // From the watch. The rules that a site sets judge `reading`. The default rules judge `details`, which may be
    // missing without harm to the verdict.
    PortReading reading;
    PortReading details;
    // When each of the two reads began.
    Time read_at{};
    Time details_read_at{};
    // How often a verbs event has reported the link lost.
    unsigned drops = 0;

    // From the fabric schedule.
    FabricFindings fabric;
    // When the passes in `fabric` were last asked about; `forever` if no pass can go stale.
    Time confirmed_at = forever;

    // From the run record, if a rule wants counters.
    LinkHistory history;
    // From apply_worked().
    TrackRecord past;

    [[nodiscard]] std::string name() const { return device + ":" + std::to_string(number); }
    [[nodiscard]] std::string id() const { return adapter + ":" + std::to_string(number); }
    [[nodiscard]] const std::string& pci_function() const { return pci.empty() ? parent_pci : pci; }
    [[nodiscard]] bool counted() const { return role == Role::counted; }
    [[nodiscard]] bool is_infiniband() const { return link_layer.value_or("InfiniBand") == "InfiniBand"; }
    // ACTIVE on a physical link, with a valid SM LID.
    [[nodiscard]] bool is_up() const;
};

enum class Vpd { unread, ordinary, management, denied, failed };

// A PCI function that is, or may be, an InfiniBand adapter.
struct PciFunction {
    // Below the sysfs root.
    std::string folder;
    bool infiniband_capable = false;
    // The driver says that a port is InfiniBand, so that port is awaited even if an Ethernet one is there.
    bool promises_infiniband = false;
    bool omni_path = false;
    bool in_flash_recovery = false;
    bool has_driver = false;
    // Bound to vfio-pci or pci-stub.
    bool passed_through = false;
    // The physical function of a VF.
    std::string parent;
    // The ports that choose their link layer by what the cable leads to.
    std::set<int> sensing_ports;
    // Changes when another adapter takes this address. Empty for a function without VPD.
    std::string identity;
    Vpd vpd = Vpd::unread;
    // Why the VPD is unread.
    Fault vpd_fault;
};

// "0000:3b:00" for the function 0000:3b:00.1.
inline std::string pci_slot(const std::string& address) { return address.substr(0, address.rfind('.')); }

// An RDMA device whose ports have not appeared yet, or have gone already.
struct PortlessDevice {
    std::string name;
    std::string pci;
};

// An adapter that may still bring a counted port: by PCI address, or else by device name.
struct PendingAdapter {
    std::string name;
    std::string pci;
    Fault fault{};
    // An expected port has worked at this address.
    bool expected = false;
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
IB_WIRE_FIELDS(Interface, present, up, carrier, mtu, has_address, fault)

struct Snapshot {
    // Sorted by device name and port number.
    std::vector<Port> ports;
    std::vector<PortlessDevice> portless;
    std::map<std::string, PciFunction> functions;
    // By the names in Interface=.
    std::map<std::string, Interface> interfaces;
    // When the oldest of those reads began.
    Time interfaces_read_at = forever;
    // sysfs itself could not be listed, so nothing can be said to be absent.
    Fault scan_fault;
    // No inventory was taken, under InfiniBand=off or for lack of resources, so no adapter is known to have gone.
    bool not_scanned = false;
    // The record of this boot could not be read, so a port may be lost or flapping unseen.
    Fault record_fault;

    std::vector<PendingAdapter> pending;
    // Ports that are gone or Ethernet now, but were counted in this boot. Checks add those of earlier boots that are
    // expected.
    std::vector<Port> lost;
    // The most ports that have been up together on this machine, without those that are ignored now.
    size_t expected_ports = 0;

    // On the clock of the ports' histories.
    Duration taken_at{};
    // False for a caller that can only read the histories, as an ordinary user can.
    bool history_is_saved = true;

    // False while an answer that the verdict needs is awaited.
    bool complete = true;
    // An answer from the fabric, or one for display, is awaited.
    bool more_to_come = false;
    // An answer is owed, but no longer awaited.
    bool has_stalled_read = false;
};

// The default rule: the port is up.
Fault link_fault(const Port& port);

std::string state_name(int state);
std::string phys_state_name(int state);
std::string sm_state_name(int state);
std::string_view role_name(Role role);
std::string format_gbps(uint32_t mbps);

} // namespace ib_ready
