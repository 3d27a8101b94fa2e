// This module queries the kernel through libnl. A query may block on the adapter, or on a lock that a stuck driver
// holds.
#pragma once

#include "model/snapshot.hpp"
#include "os/tree.hpp"

#include <functional>
#include <netlink/msg.h>
#include <netlink/socket.h>

namespace ib_ready {

using NetlinkSocket = Handle<nl_sock, nl_socket_free>;
using NetlinkMessage = Handle<nl_msg, nlmsg_free>;
using NetlinkHandler = std::function<void(nlmsghdr*)>;

// Returns null on failure, for example if the kernel lacks the protocol.
NetlinkSocket open_netlink(int protocol);
NetlinkMessage netlink_request(int type, int flags);

// Sends the request and passes each reply to `on_reply`. Returns 0 or an errno.
int netlink_exchange(nl_sock* socket, nl_msg* request, NetlinkHandler on_reply);

struct RdmaReply {
    std::optional<uint32_t> index;
    std::string device;
    Link link;
};

RdmaReply parse_rdma_reply(nlmsghdr* reply);

// Reads a port's link with one firmware query. Reading sysfs costs one query for each value.
class RdmaNetlink {
public:
    // Returns nothing if netlink cannot answer. Call it only for a device that sysfs lists, because opening the socket
    // would otherwise load ib_core.
    std::optional<Link> read_link(const std::string& device, int port);

private:
    void list_devices();

    NetlinkSocket socket_;
    std::map<std::string, uint32_t> indexes_;
};

} // namespace ib_ready
