#include "host/netlink.hpp"

#include <netlink/attr.h>
#include <netlink/netlink.h>
#include <rdma/rdma_netlink.h>

namespace ib_ready {

namespace {

NetlinkMessage nldev_request(int command, int flags) {
    return netlink_request(RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command), flags);
}

template <typename Number> std::optional<Number> number_attribute(nlmsghdr* reply, int type) {
    const nlattr* attribute = nlmsg_find_attr(reply, 0, type);
    if (attribute == nullptr || nla_len(attribute) != sizeof(Number))
        return std::nullopt;
    Number number{};
    std::memcpy(&number, nla_data(attribute), sizeof number);
    return number;
}

} // namespace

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

int netlink_exchange(nl_sock* socket, nl_msg* request, NetlinkHandler on_reply) {
    const auto pass_reply = [](nl_msg* reply, void* handler) -> int {
        (*static_cast<NetlinkHandler*>(handler))(nlmsg_hdr(reply));
        return NL_OK;
    };
    // Keep the kernel's errno, because libnl maps several errnos to the same error code.
    const auto keep_errno = [](sockaddr_nl*, nlmsgerr* reply, void* error) -> int {
        *static_cast<int*>(error) = -reply->error;
        return NL_STOP;
    };
    int error = EIO;
    nl_socket_disable_auto_ack(socket);
    nl_socket_modify_cb(socket, NL_CB_VALID, NL_CB_CUSTOM, pass_reply, &on_reply);
    nl_socket_modify_err_cb(socket, NL_CB_CUSTOM, keep_errno, &error);
    return nl_send_auto(socket, request) < 0 || nl_recvmsgs_default(socket) < 0 ? error : 0;
}

RdmaReply parse_rdma_reply(nlmsghdr* reply) {
    RdmaReply parsed;
    parsed.index = number_attribute<uint32_t>(reply, RDMA_NLDEV_ATTR_DEV_INDEX);
    if (const nlattr* name = nlmsg_find_attr(reply, 0, RDMA_NLDEV_ATTR_DEV_NAME)) {
        const auto* text = static_cast<const char*>(nla_data(name));
        parsed.device.assign(text, strnlen(text, static_cast<size_t>(nla_len(name))));
    }
    // The state is signed, to agree with sysfs: hfi1 can report -1.
    parsed.link.state = number_attribute<int8_t>(reply, RDMA_NLDEV_ATTR_PORT_STATE);
    parsed.link.phys_state = number_attribute<uint8_t>(reply, RDMA_NLDEV_ATTR_PORT_PHYS_STATE);
    parsed.link.lid = number_attribute<uint32_t>(reply, RDMA_NLDEV_ATTR_LID);
    parsed.link.sm_lid = number_attribute<uint32_t>(reply, RDMA_NLDEV_ATTR_SM_LID);
    return parsed;
}

void RdmaNetlink::list_devices() {
    indexes_.clear();
    netlink_exchange(socket_.get(), nldev_request(RDMA_NLDEV_CMD_GET, NLM_F_DUMP).get(), [&](nlmsghdr* reply) {
        if (const RdmaReply parsed = parse_rdma_reply(reply); parsed.index)
            indexes_[parsed.device] = *parsed.index;
    });
}

std::optional<Link> RdmaNetlink::read_link(const std::string& device, int port) {
    if (!socket_)
        socket_ = open_netlink(NETLINK_RDMA);
    if (!socket_)
        return std::nullopt;
    // This is the most that the kernel sends at once. Without a buffer size, libnl makes an extra call for each reply.
    nl_socket_set_msg_buf_size(socket_.get(), 32768);
    if (!indexes_.contains(device))
        list_devices();
    const auto index = indexes_.find(device);
    if (index == indexes_.end())
        return std::nullopt;
    const NetlinkMessage request = nldev_request(RDMA_NLDEV_CMD_PORT_GET, 0);
    nla_put_u32(request.get(), RDMA_NLDEV_ATTR_DEV_INDEX, index->second);
    nla_put_u32(request.get(), RDMA_NLDEV_ATTR_PORT_INDEX, static_cast<uint32_t>(port));
    RdmaReply parsed;
    netlink_exchange(socket_.get(), request.get(), [&](nlmsghdr* reply) { parsed = parse_rdma_reply(reply); });
    if (parsed.device == device && parsed.link.state && parsed.link.sm_lid)
        return parsed.link;
    // The device may have been renamed or replaced, so its index is looked up again.
    indexes_.erase(index);
    // A failed receive may leave a reply queued, which the next query would take for its own.
    socket_.reset();
    return std::nullopt;
}

} // namespace ib_ready
