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

// Null on failure, as when the kernel lacks the protocol.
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

// Reads a port's link with one firmware query, where sysfs makes one for each value.
class RdmaNetlink {
public:
    // Empty if netlink cannot answer. The device must exist in sysfs, or opening the socket would load ib_core.
    std::optional<Link> read_link(const std::string& device, int port);

private:
    void list_devices();

    NetlinkSocket socket_;
    std::map<std::string, uint32_t> indexes_;
};

} // namespace ib_ready
