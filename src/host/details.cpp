#include "host/details.hpp"

#include "host/inventory.hpp"
#include "model/sysfs_values.hpp"
#include "rules/full_pcie.hpp"
#include "rules/min_rate.hpp"

#include <net/if_arp.h>

namespace ib_ready {

namespace {

// The port's network interfaces, including IPoIB children.
std::vector<Netdev> read_netdevs(const Tree& tree, const std::string& device, int port) {
    std::map<std::string, std::string> folders;
    std::set<std::string> indexes;
    for (const std::string& name : own_interfaces(tree, device, port)) {
        folders[name] = device_folder(device) + "device/net/" + name + "/";
        indexes.insert(tree.text(folders[name] + "ifindex"));
    }
    // A child interface may be a virtual device, which is found only by the iflink that points to its parent.
    indexes.erase("");
    for (const std::string& name : indexes.empty() ? std::vector<std::string>() : tree.list("class/net").names)
        if (const std::string folder = "class/net/" + name + "/";
            tree.number(folder + "type") == uint64_t{ARPHRD_INFINIBAND} &&
            indexes.contains(tree.text(folder + "iflink")))
            folders[name] = folder;

    std::vector<Netdev> netdevs;
    for (const auto& [name, folder] : folders) {
        Netdev& netdev = netdevs.emplace_back();
        netdev.name = name;
        netdev.mtu = tree.number(folder + "mtu");
        if (const std::string mode = tree.text(folder + "mode"); !mode.empty())
            netdev.mode = mode;
    }
    return netdevs;
}

// Finds reasons why a user's job could not use the port, without creating verbs objects.
std::vector<Remark> usability_remarks(const Tree& tree, const Job& job, int port, LivePort& source,
                                      const PortReading& reading) {
    const std::string name = format_text("{}:{}", job.target, port);
    std::vector<Remark> found;
    if (reading.verbs_node.fault.reason == Reason::no_verbs)
        found.push_back({name, reading.verbs_node.fault.text});
    if (source.verbs().lacks_provider)
        found.push_back({name, std::string(no_provider)});
    // Until the SM has set the table, it holds the firmware's default.
    const auto& table = reading.partitions;
    if (table && std::ranges::none_of(*table, &PkeySlot::is_full_member) &&
        parse_state(source.file("state").value_or("")) == port_state::active)
        found.push_back({name, lack_of_membership(table->empty() ? PkeySlot{} : table->front())});
    const auto gid = parse_gid(source.file("gids/0").value_or(""));
    if ((gid && gid->guid == 0) || parse_guid(tree.text(device_folder(job.target) + "node_guid")) == 0U)
        found.push_back({name, "has a GUID of all zeros; a VF needs one assigned by its host"});
    // 8 MiB is the kernel's default since Linux 5.16. Older kernels allow 64 KiB, which is too little for MPI.
    constexpr uint64_t min_locked_memory = 8U << 20U;
    if (const uint64_t limit = locked_memory_limit(); tree.is_live() && limit < min_locked_memory)
        found.push_back(
            {"", format_text(
                     "the locked-memory limit is {} KiB here (ulimit -l), too low for RDMA in a job that inherits it",
                     limit / 1024)});
    return found;
}

// hw_counters holds the driver's own counters.
void read_all_counters(LivePort& source, PortReading& reading) {
    for (const std::string folder : {"counters/", "hw_counters/"})
        source.read_counters(folder, source.list(folder).value_or(std::vector<std::string>()), reading);
    // `lifespan` is not a counter, but the time for which the kernel caches them.
    reading.counters.erase("lifespan");
}

} // namespace

void read_details(const Tree& tree, LivePort& source, const Job& job, const PortJob& port, const DetailRequest& request,
                  PortReading& reading) {
    if (request.rate || request.status)
        reading.rate = read_rate(source);
    if (request.card || request.status) {
        reading.pcie = read_pcie(source);
        reading.firmware = source.device_file("fw_ver");
        reading.board_id = source.device_file("board_id").value_or("");
        reading.system_guid = parse_guid(source.device_file("sys_image_guid").value_or(""));
    }
    if (request.status) {
        reading.mtu = source.active_mtu();
        reading.netdevs = read_netdevs(tree, job.target, port.number);
        reading.verbs_node = source.verbs_node();
    }
    if (request.status && port.counted) {
        reading.partitions = read_pkeys(tree, job.target, port.number, [](PkeySlot) { return false; });
        reading.remarks = usability_remarks(tree, job, port.number, source, reading);
    }
    if (port.may_read_counters && request.all_counters)
        read_all_counters(source, reading);
    else if (port.may_read_counters && (request.link_errors || request.status))
        source.read_counters("counters/", {link_error_counters.begin(), link_error_counters.end()}, reading);
}

} // namespace ib_ready
