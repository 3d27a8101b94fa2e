#include "os/verbs.hpp"

#include "model/pkey_table.hpp"

#include <span>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace ib_ready {

std::map<std::string, std::string> verbs_nodes(const Tree& tree) {
    std::map<std::string, std::string> nodes;
    for (const std::string& node : list_folder("/dev/infiniband").names)
        if (node.starts_with("uverbs"))
            if (const std::string device = tree.text("class/infiniband_verbs/" + node + "/ibdev"); !device.empty())
                nodes[device] = node;
    return nodes;
}

// Returns a fault if the file's mode lacks any of the `needed` bits.
static Fault check_permissions(const std::string& path, mode_t needed, std::string_view advice) {
    struct stat status {};
    if (stat(path.c_str(), &status) < 0 || (status.st_mode & needed) == needed)
        return {};
    return {Reason::no_verbs, format_text("is closed to ordinary users: {} has mode {:04o}; {}", path,
                                          status.st_mode & ALLPERMS, advice)};
}

// Checks that ordinary users can use verbs. It looks at file modes, because the units cannot switch to another user and
// try.
static Fault check_verbs_permissions(const std::string& node_path) {
    const std::string providers = "/etc/libibverbs.d";
    Fault fault = check_permissions("/dev/infiniband", S_IXOTH, "check the udev rules");
    keep_worst(fault, check_permissions(node_path, S_IROTH | S_IWOTH, "check the udev rules"));
    keep_worst(fault, check_permissions(providers, S_IROTH | S_IXOTH, "make it readable"));
    for (const std::string& name : list_folder(providers).names)
        if (name.ends_with(".driver"))
            keep_worst(fault, check_permissions(format_text("{}/{}", providers, name), S_IROTH, "make it readable"));
    return fault;
}

ListedVerbsNode listed_verbs_node(const Tree& tree, const std::string& device) {
    const std::string folder = device_folder(device) + "device/infiniband_verbs/";
    const Listing nodes = tree.list(folder);
    bool is_certain = nodes.error == 0 || nodes.error == ENOENT;
    for (const std::string& node : nodes.names) {
        const FileText owner = tree.read(folder + node + "/ibdev");
        if (owner.text == device)
            return {.name = node, .is_certain = true};
        is_certain &= owner.error == 0;
    }
    return {.is_certain = is_certain};
}

Result<std::string> find_verbs_node(const Tree& tree, const std::string& device) {
    Result<std::string> node;
    if (const ListedVerbsNode listed = listed_verbs_node(tree, device); !listed.name.empty())
        node.emplace(listed.name);
    if (!tree.is_live()) {
        node.fault = {Reason::unsupported, "has no verbs under --sysfs-root"};
        return node;
    }
    if (node) {
        const std::string path = "/dev/infiniband/" + *node;
        if (access(path.c_str(), F_OK) < 0 && errno == ENOENT)
            return Fault{Reason::no_verbs, "lacks " + path + ": check udev, or pass the node into the container"};
        node.fault = check_verbs_permissions(path);
        return node;
    }
    return Fault{Reason::no_verbs, tree.access_error("class/infiniband_verbs") == ENOENT
                                       ? "has no verbs node: the ib_uverbs module is not loaded"
                                       : "has no verbs node: its driver has made none"};
}

VerbsContext open_verbs(const std::string& node) {
    if (access(("/dev/infiniband/" + node).c_str(), R_OK | W_OK) < 0)
        return nullptr;
    int count = 0;
    const Handle<ibv_device*, ibv_free_device_list> devices(ibv_get_device_list(&count));
    for (ibv_device* device : std::span(devices.get(), devices ? static_cast<size_t>(count) : 0))
        if (node == static_cast<const char*>(device->dev_name))
            return VerbsContext(ibv_open_device(device));
    // libibverbs silently leaves out the devices for which it has no provider. ENOSYS stands for that case.
    errno = devices ? ENOSYS : errno;
    return nullptr;
}

// ENOMEM can also mean that this process is out of memory. If 16 MiB can still be mapped, that is not the cause.
bool is_out_of_contexts(int error) { return error == ENOMEM && may_map(16U << 20U, 0); }

VerbsPort query_verbs_port(const Tree& tree, const std::string& device, int port) {
    const auto failure = [](Reason reason, const std::string& text) { return VerbsPort{0, false, {reason, text}}; };
    if (!tree.is_live())
        return failure(Reason::unsupported, "only verbs tell it, and --sysfs-root rules them out");
    const auto nodes = verbs_nodes(tree);
    if (!nodes.contains(device))
        return failure(Reason::unsupported, "there is no verbs node; load ib_uverbs");
    const VerbsContext context = open_verbs(nodes.at(device));
    // A job with many ranks can use up all contexts. That does not mean that the MTU is wrong.
    if (!context && is_out_of_contexts(errno))
        return {0, false, {Reason::no_resources, std::string(no_context), false, std::string(no_context_cure)}};
    throw_if_exhausted(context ? 0 : errno);
    if (!context && (errno == EACCES || errno == EPERM))
        return failure(Reason::no_access, "this needs read and write access to /dev/infiniband/" + nodes.at(device));
    if (!context && errno == ENOSYS)
        return {0, false, {Reason::unsupported, "libibverbs has no provider for the device"}, true};
    if (!context)
        return failure(Reason::unreadable, error_text(errno));

    ibv_port_attr attributes{};
    if (const int error = ibv_query_port(context.get(), static_cast<uint8_t>(port), &attributes); error != 0)
        return failure(Reason::unreadable, error_text(error));
    if (attributes.active_mtu < IBV_MTU_256 || attributes.active_mtu > IBV_MTU_4096)
        return failure(Reason::unreadable, "the driver reports none");
    return {128U << static_cast<unsigned>(attributes.active_mtu), (attributes.flags & IBV_QPF_GRH_REQUIRED) != 0, {}};
}

Result<std::vector<PkeySlot>> read_pkeys(const Tree& tree, const std::string& device, int port,
                                         const std::function<bool(PkeySlot)>& stop_at) {
    const std::string folder = port_folder(device, port) + "pkeys";
    const Listing slots = tree.list(folder);
    if (slots.error != 0)
        return Fault{Reason::unreadable, "cannot read slot 0 of its partition table"};
    const auto read = [&](const std::string& index) { return tree.number(folder + "/" + index); };
    const PkeyWalk walk = walk_pkeys(slots.names, read, UnreadableSlot::stop, stop_at);
    if (!walk.unreadable_slot.empty())
        return Fault{Reason::unreadable, "cannot read slot " + walk.unreadable_slot + " of its partition table"};
    return walk.used;
}

Result<PkeySlot> find_pkey(const Tree& tree, const std::string& device, int port, uint16_t pkey) {
    const auto fits = [&](PkeySlot slot) { return pkey == 0 || partition_of(slot.pkey) == partition_of(pkey); };
    const auto is_wanted = [&](PkeySlot slot) { return fits(slot) && (slot.is_full_member() || slot.pkey == pkey); };
    const auto slots = read_pkeys(tree, device, port, is_wanted);
    if (!slots)
        return slots.fault;
    if (!slots->empty() && is_wanted(slots->back()))
        return slots->back();
    const auto limited = std::ranges::find_if(*slots, fits);
    return limited == slots->end() ? PkeySlot{} : *limited;
}

std::string lack_of_membership(const PkeySlot& best) {
    return best.pkey == 0
               ? "is in no partition: its table is empty"
               : "is only a limited member of its partitions, so it reaches neither itself nor others like it";
}

uint64_t locked_memory_limit() {
    rlimit limit{};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    return limit.rlim_cur;
}

bool may_map(size_t bytes, int flags) {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return memory != MAP_FAILED && munmap(memory, bytes) == 0;
}

} // namespace ib_ready
