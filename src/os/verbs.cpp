#include "os/verbs.hpp"

#include <span>

std::map<std::string, std::string> verbs_nodes(const Tree& tree) {
    std::map<std::string, std::string> nodes;
    for (const std::string& node : list_folder("/dev/infiniband").names)
        if (node.starts_with("uverbs"))
            if (const std::string device = tree.text("class/infiniband_verbs/" + node + "/ibdev"); !device.empty())
                nodes[device] = node;
    return nodes;
}

VerbsContext open_verbs(const std::string& node) {
    if (access(("/dev/infiniband/" + node).c_str(), R_OK | W_OK) < 0)
        return nullptr;
    int count = 0;
    const Handle<ibv_device*, ibv_free_device_list> devices(ibv_get_device_list(&count));
    for (ibv_device* device : std::span(devices.get(), devices ? static_cast<size_t>(count) : 0))
        if (node == static_cast<const char*>(device->dev_name))
            return VerbsContext(ibv_open_device(device));
    // libibverbs leaves out, without a word, the devices for which it has no provider.
    errno = devices ? ENOSYS : errno;
    return nullptr;
}

VerbsPort query_verbs_port(const Tree& tree, const std::string& device, int port) {
    const auto failure = [](Reason reason, const std::string& detail) { return VerbsPort{0, false, {reason, detail}}; };
    if (!tree.is_live())
        return failure(Reason::unsupported, "only verbs tell it, and --sysfs-root rules them out");
    const auto nodes = verbs_nodes(tree);
    if (!nodes.contains(device))
        return failure(Reason::unsupported, "there is no verbs node; load ib_uverbs");
    const VerbsContext context = open_verbs(nodes.at(device));
    throw_if_exhausted(context ? 0 : errno);
    if (!context && (errno == EACCES || errno == EPERM))
        return failure(Reason::no_access, "this needs read and write access to /dev/infiniband/" + nodes.at(device));
    if (!context && errno == ENOSYS)
        return failure(Reason::unsupported, "libibverbs has no provider for the device");
    if (!context)
        return failure(Reason::unreadable, error_text(errno));

    ibv_port_attr attributes{};
    if (const int error = ibv_query_port(context.get(), static_cast<uint8_t>(port), &attributes); error != 0)
        return failure(Reason::unreadable, error_text(error));
    if (attributes.active_mtu < IBV_MTU_256 || attributes.active_mtu > IBV_MTU_4096)
        return failure(Reason::unreadable, "the driver reports none");
    return {128U << static_cast<unsigned>(attributes.active_mtu), (attributes.flags & IBV_QPF_GRH_REQUIRED) != 0, {}};
}
