#include "host/interfaces.hpp"

#include "host/netlink.hpp"

#include <linux/if.h>
#include <netlink/attr.h>
#include <netlink/cache.h>
#include <netlink/route/addr.h>
#include <netlink/route/link.h>

namespace ib_ready {

// This is IFLA_ALT_IFNAME, which the headers of older kernels lack.
constexpr int alternative_name_attribute = 53;

// libnl leaves the cause in errno.
static Interface failed_interface(const std::string& why, int error = errno) {
    throw_if_exhausted(error);
    Interface interface;
    interface.fault = {Reason::unreadable, why};
    return interface;
}

// An address is not usable if it is link-local, or has not passed duplicate address detection.
static bool is_usable(rtnl_addr* address) {
    const nl_addr* local = rtnl_addr_get_local(address);
    if (local == nullptr || (rtnl_addr_get_flags(address) & (IFA_F_TENTATIVE | IFA_F_DADFAILED)) != 0 ||
        rtnl_addr_get_scope(address) >= RT_SCOPE_LINK)
        return false;
    const std::string_view bytes(static_cast<const char*>(nl_addr_get_binary_addr(local)), nl_addr_get_len(local));
    return rtnl_addr_get_family(address) != AF_INET || !bytes.starts_with("\xA9\xFE"); // 169.254/16
}

static std::optional<bool> has_usable_address(int index) {
    const NetlinkSocket socket = open_netlink(NETLINK_ROUTE);
    nl_cache* addresses = nullptr;
    if (!socket || rtnl_addr_alloc_cache(socket.get(), &addresses) < 0)
        return std::nullopt;
    const Handle<nl_cache, nl_cache_free> owner(addresses);
    for (nl_object* object = nl_cache_get_first(addresses); object != nullptr; object = nl_cache_get_next(object))
        if (auto* address = reinterpret_cast<rtnl_addr*>(object);
            rtnl_addr_get_ifindex(address) == index && is_usable(address))
            return true;
    return false;
}

static Interface interface_from_netlink(const std::string& name) {
    const NetlinkSocket socket = open_netlink(NETLINK_ROUTE);
    if (!socket)
        return failed_interface("there is no rtnetlink socket");
    // The kernel matches either attribute against all of an interface's names, but IFLA_IFNAME takes only short ones.
    const NetlinkMessage request = netlink_request(RTM_GETLINK, 0);
    ifinfomsg header{};
    nlmsg_append(request.get(), &header, sizeof header, NLMSG_ALIGNTO);
    nla_put_string(request.get(), name.size() < IFNAMSIZ ? IFLA_IFNAME : alternative_name_attribute, name.c_str());

    Interface interface;
    const int error = netlink_exchange(socket.get(), request.get(), [&](nlmsghdr* reply) {
        if (nlmsg_valid_hdr(reply, sizeof header) == 0)
            return;
        header = *static_cast<const ifinfomsg*>(nlmsg_data(reply));
        interface.present = true;
        if (const nlattr* mtu = nlmsg_find_attr(reply, sizeof header, IFLA_MTU))
            interface.mtu = nla_get_u32(mtu);
    });
    // A kernel without alternative names answers EINVAL, which then means that no such interface exists.
    if (error != 0 && error != ENODEV && error != EINVAL)
        return failed_interface(error_text(error), error);
    if (!interface.present)
        return interface;
    interface.up = (header.ifi_flags & IFF_UP) != 0;
    interface.carrier = (header.ifi_flags & IFF_LOWER_UP) != 0;
    interface.has_address = has_usable_address(header.ifi_index);
    return interface.has_address ? interface : failed_interface("its addresses cannot be listed");
}

static Interface interface_from_tree(const Tree& tree, const std::string& name) {
    const std::string folder = "class/net/" + name + "/";
    Interface interface;
    interface.present = tree.access_error(folder) == 0;
    // Reading `carrier` fails while the interface is down.
    const auto carrier = tree.number(folder + "carrier");
    interface.up = carrier.has_value();
    interface.carrier = carrier == 1U;
    interface.mtu = static_cast<unsigned>(tree.number(folder + "mtu").value_or(0));
    return interface;
}

Interface read_interface(const Tree& tree, const std::string& name) {
    return tree.is_live() ? interface_from_netlink(name) : interface_from_tree(tree, name);
}

} // namespace ib_ready
