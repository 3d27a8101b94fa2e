// Requests and replies on a netlink socket, through libnl.
#pragma once

#include "sys/base/fd.hpp"

#include <functional>
#include <netlink/msg.h>
#include <netlink/socket.h>

namespace ibready {

using NetlinkSocket = Handle<nl_sock, nl_socket_free>;
using NetlinkMessage = Handle<nl_msg, nlmsg_free>;

// Null where the kernel has no such protocol.
NetlinkSocket open_netlink(int protocol);
NetlinkMessage netlink_request(int type, int flags);

// Hands each reply to `on_reply`. Returns an errno.
int netlink_exchange(nl_sock* socket, nl_msg* request, const std::function<void(nlmsghdr*)>& on_reply);

} // namespace ibready
