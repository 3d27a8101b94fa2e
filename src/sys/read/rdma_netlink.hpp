// A port's link in one query, where sysfs takes one for each value.
#pragma once

#include "core/snapshot.hpp"
#include "sys/read/netlink.hpp"

namespace ibready {

struct RdmaReply {
    std::optional<uint32_t> index;
    std::string device;
    Link link;
};

RdmaReply parse_rdma_reply(nlmsghdr* reply);

class RdmaNetlink {
public:
    // Empty where netlink cannot answer. Call it only for a device that sysfs shows: opening the
    // socket would otherwise load ib_core.
    std::optional<Link> read_link(const std::string& device, int port);

private:
    std::optional<Link> query(const std::string& device, int port);
    void list_devices();

    NetlinkSocket socket_;
    std::map<std::string, uint32_t> indexes_;
};

} // namespace ibready
