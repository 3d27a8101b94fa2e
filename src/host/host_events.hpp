// This module notices when devices or interfaces change. An event only causes a new read. If one is lost, the next poll
// finds the change.
#pragma once

#include "host/netlink.hpp"
#include "os/loop.hpp"

namespace ib_ready {

// Device events come from inotify, and interface events come from rtnetlink.
class HostEvents {
public:
    HostEvents(Loop& loop, bool follow_interfaces, const Loop::Callback& on_change);

    // Call this before each inventory, because devtmpfs removes /dev/infiniband when its last node is removed.
    void watch_device_nodes() { device_nodes_.watch("/dev/infiniband"); }

private:
    FolderChange dev_;
    FolderChange device_nodes_;
    NetlinkSocket rtnetlink_;
    std::optional<Readable> rtnetlink_readable_;
};

} // namespace ib_ready
