// From a snapshot to a verdict: which ports count, and whether each group has enough that are ready. Pure.
#pragma once

#include "model/settings.hpp"

// One place in a group: a port, a pending adapter, or a selector that matches nothing.
struct Member {
    std::string name;
    Fault fault;
    // The link is up, so any fault is that of a rule.
    bool is_up = false;
    // It is one of the most ports that have been up together on this machine.
    bool expected = false;

    // False for a port that probably has no cable.
    [[nodiscard]] bool is_in_use() const { return is_up || expected; }
};

struct GroupResult {
    std::string name;
    // Indexes into the snapshot's ports: those that meet its rules.
    std::vector<size_t> ready;
    // How many ports must be ready.
    size_t needed_ports = 0;
    // The number that is shown. It is higher where a wait needs one port by default, and finds more ready.
    size_t wanted_ports = 0;
    Fault fault;
    // The other members that are not ready.
    std::vector<std::string> also_missing;
};

enum class Verdict { ready, not_ready, no_infiniband };

// The one value that every output renders.
struct Assessment {
    Verdict verdict = Verdict::not_ready;
    // The group with the worst fault. With no-infiniband, only the detail is set.
    GroupResult cause;
    size_t ready_ports = 0;
    size_t wanted_ports = 0;
    std::vector<GroupResult> groups;
    // By id, for the counted ports that are not ready.
    std::map<std::string, Fault> port_faults;
    std::string host;
    // What is wrong with the settings on disk, if this verdict went by older ones.
    std::string settings_error;
    // The remarks of --status on the settings.
    std::vector<std::string> notes;

    [[nodiscard]] Fault fault_of(const Port& port) const;
    [[nodiscard]] bool passes() const { return verdict != Verdict::not_ready; }
    [[nodiscard]] Reason reason() const { return cause.fault.reason; }
    [[nodiscard]] int status() const { return status_for(reason()); }
    // At most 200 bytes of printable ASCII, without quotes, times or LIDs. A fault's detail starts with its device,
    // since sinfo -R shows 20 characters.
    [[nodiscard]] std::string line() const;
};

Assessment assess(const Snapshot& snapshot, const Settings& settings);

// Fills in the rest of a result whose `ready` is set. `members` are the counted ports that the group holds.
void judge_group(const Group& group, std::vector<Member> members, const Snapshot& snapshot, const Settings& settings,
                 GroupResult& result);

// "irdma0, irdma1 are Ethernet; mlx5_1 is ignored", or nothing.
std::string describe_uncounted(const Snapshot& snapshot, const Selector* only = nullptr);
std::string_view verdict_name(Verdict verdict);

// Where RDMA devices share a PCI function, one is the adapter. The others get adapter names of their own, and are
// marked as sub-devices if they are InfiniBand.
void mark_sub_devices(std::vector<Port>& ports);

// Fills in the ports' roles and the pending and lost adapters. `seen` were counted earlier in this boot.
void assign_roles(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen);

// The PCI functions whose VPD could still change the verdict, or under other settings could. Call after assign_roles().
std::vector<std::string> vpd_worth_reading(const Snapshot& snapshot, bool for_any_settings = false);
