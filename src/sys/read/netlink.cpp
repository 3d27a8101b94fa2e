#include "sys/read/netlink.hpp"

#include <cstdlib>
#include <netlink/netlink.h>
#include <new>

namespace ibready {

NetlinkSocket open_netlink(int protocol) {
    NetlinkSocket socket(nl_socket_alloc());
    if (socket && nl_connect(socket.get(), protocol) < 0)
        socket.reset();
    return socket;
}

NetlinkMessage netlink_request(int type, int flags) {
    NetlinkMessage message(nlmsg_alloc_simple(type, flags));
    if (!message)
        throw std::bad_alloc();
    return message;
}

// Not nl_recvmsgs(), which folds several errnos into one code.
int netlink_exchange(nl_sock* socket, nl_msg* request, const std::function<void(nlmsghdr*)>& on_reply) {
    nl_socket_disable_auto_ack(socket);
    if (nl_send_auto(socket, request) < 0)
        return EIO;
    while (true) {
        sockaddr_nl sender{};
        unsigned char* data = nullptr;
        int size = nl_recv(socket, &sender, &data, nullptr);
        if (size <= 0)
            return EIO;
        const Handle<unsigned char, std::free> buffer(data);
        for (auto* reply = reinterpret_cast<nlmsghdr*>(data); nlmsg_ok(reply, size) != 0;
             reply = nlmsg_next(reply, &size)) {
            if (sender.nl_pid != 0 || reply->nlmsg_seq != nlmsg_hdr(request)->nlmsg_seq)
                continue;
            if (reply->nlmsg_type == NLMSG_ERROR || reply->nlmsg_type == NLMSG_DONE)
                return nlmsg_datalen(reply) < static_cast<int>(sizeof(int)) ? 0
                                                                            : -*static_cast<int*>(nlmsg_data(reply));
            on_reply(reply);
            if ((reply->nlmsg_flags & NLM_F_MULTI) == 0)
                return 0;
        }
    }
}

} // namespace ibready
