#include "host/host_events.hpp"

#include <linux/rtnetlink.h>
#include <sys/socket.h>

namespace ib_ready {

HostEvents::HostEvents(Loop& loop, bool follow_interfaces, const Loop::Callback& on_change)
    : dev_(loop, on_change), device_nodes_(loop, on_change),
      rtnetlink_(follow_interfaces ? open_netlink(NETLINK_ROUTE) : nullptr) {
    dev_.watch("/dev");
    if (!rtnetlink_)
        return;
    nl_socket_add_memberships(rtnetlink_.get(), RTNLGRP_LINK, RTNLGRP_IPV4_IFADDR, RTNLGRP_IPV6_IFADDR, 0);
    const int socket = nl_socket_get_fd(rtnetlink_.get());
    rtnetlink_readable_.emplace(loop, socket, [socket, on_change] {
        // The message is not filtered by interface, because a watched name may have just moved to another interface.
        recv(socket, nullptr, 0, MSG_DONTWAIT | MSG_TRUNC);
        on_change();
    });
}

} // namespace ib_ready
