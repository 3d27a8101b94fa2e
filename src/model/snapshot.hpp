// This module defines the snapshot, which holds all that is known about the host as plain data. An empty optional means
// that the value was not read, or could not be read.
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
    // The width and speed, such as "4X HDR".
    std::string lanes;
};
IB_WIRE_FIELDS(Rate, mbps, lanes)

struct Link {
    std::optional<int> state;
    std::optional<int> phys_state;
    std::optional<uint32_t> lid;
    std::optional<uint32_t> sm_lid;

    bool operator==(const Link&) const = default;
    // A virtual function (VF) can be ACTIVE without a cable, so the physical state matters too. Error recovery is
    // normal on a working link. 0 means that the driver reports no physical state.
    [[nodiscard]] bool is_physically_down() const {
        return phys_state > 0 && phys_state != phys_state::link_up && phys_state != phys_state::error_recovery;
    }
};

struct PkeySlot {
    unsigned index = 0;
    uint16_t pkey = 0;

    [[nodiscard]] bool is_full_member() const { return (pkey & 0x8000U) != 0; }
};

// A network interface that belongs to a port.
struct Netdev {
    std::string name;
    std::optional<unsigned> mtu;
    // IPoIB's "datagram" or "connected".
    std::optional<std::string> mode;
};
IB_WIRE_FIELDS(Netdev, name, mtu, mode)

// The values that are read from the adapter. Any of these reads may fail or hang.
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
    // These cover the counters that rules need. The first lists those that the port does not have. The second says why
    // others could not be read.
    std::vector<std::string> absent_counters;
    std::map<std::string, Fault> counter_faults;
    Result<std::vector<Netdev>> netdevs;
    // The node's name, such as "uverbs0". The fault is also set if ordinary users may not open the node.
    Result<std::string> verbs_node;
    // The remaining fields are only displayed. No rule uses them.
    std::string board_id;
    // All PCI functions of one card have the same system GUID.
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
    // The port belongs to the largest set of ports that have been up at the same time.
    bool expected = false;
    uint32_t best_mbps = 0;
    bool had_verbs_node = false;
    // Ignore= has named the port. It must not replace a lost port, even in a run with other settings.
    bool was_ignored = false;
};

struct Port {
    // list_hardware() sets the following fields.
    std::string device;
    int number = 0;
    // Identifies the device, usually by its PCI address, which a rename does not change.
    std::string adapter;
    // Empty if the device is not a PCI function.
    std::string pci;
    // For a sub-function, the PCI function that it is a part of.
    std::string parent_pci;
    // This is empty if sysfs has no link_layer file. The port is then InfiniBand.
    std::optional<std::string> link_layer;
    std::optional<uint64_t> guid;
    std::optional<uint64_t> node_guid;
    std::optional<uint64_t> subnet_prefix;
    bool omni_path = false;
    // Whether sysfs lists a verbs device. Empty if that could not be read.
    std::optional<bool> has_verbs_node;
    bool sub_device = false;
    // The port's network interfaces. They are looked up only if a selector may have named one by mistake.
    std::vector<std::string> interface_names;
    // Used in the record of seen ports. The port is a VF made by this host, or is not a PCI function. It is normal for
    // such ports to come and go.
    bool transient = false;
    // Used in the record of seen ports. No run has found the port up in this boot.
    bool never_up = false;

    // assign_roles() sets the following fields.
    Role role = Role::counted;
    // Set while it is unknown whether this is a management function.
    Fault role_doubt;
    // The port counts, but its VPD could not be read, so it might be a management port.
    bool vpd_unread = false;

    // Watch sets the following fields. The rules that a site sets judge `reading`. The default rules judge `details`.
    // Missing details never fail a port.
    PortReading reading;
    PortReading details;
    // When each of the two reads began.
    Time read_at{};
    Time details_read_at{};
    // How often a verbs event has reported the link lost.
    unsigned drops = 0;

    // FabricSchedule sets the following fields.
    FabricFindings fabric;
    // When the passed tests in `fabric` were last run. It is `forever` if none of them needs to be repeated.
    Time confirmed_at = forever;

    // RunRecord::follow_links() sets this if a rule needs counters.
    LinkHistory history;
    // apply_worked() sets this.
    TrackRecord past;

    [[nodiscard]] std::string name() const { return device + ":" + std::to_string(number); }
    [[nodiscard]] std::string id() const { return adapter + ":" + std::to_string(number); }
    [[nodiscard]] const std::string& pci_function() const { return pci.empty() ? parent_pci : pci; }
    [[nodiscard]] bool counted() const { return role == Role::counted; }
    [[nodiscard]] bool is_infiniband() const { return link_layer.value_or("InfiniBand") == "InfiniBand"; }
    // Whether the port is ACTIVE, has a physical link, and has a valid SM LID.
    [[nodiscard]] bool is_up() const;
};

enum class Vpd { unread, ordinary, management, denied, failed };

// A PCI function that is, or may be, an InfiniBand adapter.
struct PciFunction {
    // The path is relative to the sysfs root.
    std::string folder;
    bool infiniband_capable = false;
    // The driver says that one port is InfiniBand. The adapter is pending until that port appears, even if it already
    // has an Ethernet port.
    bool promises_infiniband = false;
    bool omni_path = false;
    bool in_flash_recovery = false;
    bool has_driver = false;
    // The function is bound to a driver such as vfio-pci or pci-stub, for use by a VM.
    bool passed_through = false;
    // The physical function of a VF.
    std::string parent;
    // The ports that detect their link layer from the other end of the cable.
    std::set<int> sensing_ports;
    // Changes when another adapter takes this address. Empty for a function without VPD.
    std::string identity;
    Vpd vpd = Vpd::unread;
    // Why the VPD is unread.
    Fault vpd_fault;
};

// Returns "0000:3b:00" for the function 0000:3b:00.1.
inline std::string pci_slot(const std::string& address) { return address.substr(0, address.rfind('.')); }

// An RDMA device whose ports have not appeared yet, or have gone already.
struct PortlessDevice {
    std::string name;
    std::string pci;
};

// An adapter whose counted ports may still appear. Its name is its PCI address, or else its device name.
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
    // This is empty under --sysfs-root, because sysfs does not show addresses.
    std::optional<bool> has_address;
    Fault fault;
};
IB_WIRE_FIELDS(Interface, present, up, carrier, mtu, has_address, fault)

struct Snapshot {
    // Sorted by device name and port number.
    std::vector<Port> ports;
    std::vector<PortlessDevice> portless;
    std::map<std::string, PciFunction> functions;
    // The keys are the names in Interface=.
    std::map<std::string, Interface> interfaces;
    // When the oldest read in `interfaces` began.
    Time interfaces_read_at = forever;
    // Set if sysfs could not be listed. A device that is missing from the snapshot may then still exist.
    Fault inventory_fault;
    // True if no inventory was taken, because of InfiniBand=off or a lack of resources. No adapter then counts as gone.
    bool has_no_inventory = false;
    // Set if the record of this boot could not be read. A lost or flapping port could then go unnoticed.
    Fault record_fault;

    std::vector<PendingAdapter> pending;
    // The ports that counted earlier in this boot, and are now gone or Ethernet. A check also adds the missing expected
    // ports from earlier boots.
    std::vector<Port> lost;
    // The largest number of ports that have been up at the same time on this machine. Ports that are ignored now do not
    // count.
    size_t expected_ports = 0;

    // This is the time since the boot, like the times in Port::history.
    Duration taken_at{};
    // False if the caller cannot save the histories. An ordinary user can only read them.
    bool history_is_saved = true;

    // False while an answer that the verdict needs is awaited.
    bool complete = true;
    // True while details or an answer from the fabric are awaited.
    bool more_to_come = false;
    // True if a read has stalled. The snapshot can be complete without its answer.
    bool has_stalled_read = false;
};

// Returns a fault unless the port is up. Every group requires this, in addition to its rules.
Fault link_fault(const Port& port);

std::string state_name(int state);
std::string phys_state_name(int state);
std::string sm_state_name(int state);
std::string_view role_name(Role role);
std::string format_gbps(uint32_t mbps);

} // namespace ib_ready
