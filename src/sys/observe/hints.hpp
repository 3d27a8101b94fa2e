// Signs that devices or interfaces have changed, from inotify and rtnetlink. Each only says "look again";
// where one cannot be had, the timer does its work.
#pragma once

#include "core/snapshot.hpp"
#include "sys/base/loop.hpp"
#include "sys/base/tree.hpp"
#include "sys/read/netlink.hpp"

namespace ibready {

class Hints {
public:
    Hints(Loop& loop, const Tree& tree, std::vector<std::string> interfaces, Loop::Callback on_hint);

    // Before each inventory, since watched folders come and go.
    void watch_devices();
    // Before ports are read. The real sysfs raises no events, so this is for a stand-in tree.
    void watch_ports(const Snapshot& snapshot);

private:
    int watch(const std::string& path);
    void read_inotify();
    void read_rtnetlink();

    const Tree& tree_;
    std::vector<std::string> interfaces_;
    Loop::Callback on_hint_;
    Fd inotify_;
    int dev_watch_ = -1;
    NetlinkSocket rtnetlink_;
    std::optional<Readable> inotify_readable_;
    std::optional<Readable> rtnetlink_readable_;
};

} // namespace ibready
