// Ports and interfaces through libnl. Each query may block: on the adapter, or on the lock that a stuck driver holds.
#pragma once

#include "model/snapshot.hpp"
#include "os/tree.hpp"

#include <functional>
#include <netlink/msg.h>
#include <netlink/socket.h>

using NetlinkSocket = Handle<nl_sock, nl_socket_free>;
using NetlinkMessage = Handle<nl_msg, nlmsg_free>;
using NetlinkHandler = std::function<void(nlmsghdr*)>;

// Null where the kernel has no such protocol.
NetlinkSocket open_netlink(int protocol);
NetlinkMessage netlink_request(int type, int flags);

// Hands each reply to `on_reply`. Returns an errno.
int netlink_exchange(nl_sock* socket, nl_msg* request, NetlinkHandler on_reply);

struct RdmaReply {
    std::optional<uint32_t> index;
    std::string device;
    Link link;
};

RdmaReply parse_rdma_reply(nlmsghdr* reply);

// A port's link in one query, where sysfs takes one for each value.
class RdmaNetlink {
public:
    // Empty where netlink cannot answer. Call it only for a device that sysfs shows: opening the
    // socket would otherwise load ib_core.
    std::optional<Link> read_link(const std::string& device, int port);

private:
    void list_devices();

    NetlinkSocket socket_;
    std::map<std::string, uint32_t> indexes_;
};

// By its name or an alternative one, through rtnetlink; from the tree if that is not live.
Interface read_interface(const Tree& tree, const std::string& name);
