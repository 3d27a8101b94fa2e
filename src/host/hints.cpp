#include "host/events.hpp"

#include <linux/rtnetlink.h>
#include <sys/inotify.h>
#include <sys/socket.h>

Hints::Hints(Loop& loop, const Tree& tree, std::set<std::string> interfaces, Loop::Callback on_hint)
    : tree_(tree), interfaces_(std::move(interfaces)), on_hint_(std::move(on_hint)),
      inotify_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    if (inotify_)
        inotify_readable_.emplace(loop, inotify_.get(), [this] { read_inotify(); });
    if (tree.is_live() && !interfaces_.empty())
        rtnetlink_ = open_netlink(NETLINK_ROUTE);
    if (rtnetlink_) {
        nl_socket_add_memberships(rtnetlink_.get(), RTNLGRP_LINK, RTNLGRP_IPV4_IFADDR, RTNLGRP_IPV6_IFADDR, 0);
        rtnetlink_readable_.emplace(loop, nl_socket_get_fd(rtnetlink_.get()), [this] { read_rtnetlink(); });
    }
}

int Hints::watch(const std::string& path) {
    const uint32_t writes = tree_.is_live() ? 0 : IN_CLOSE_WRITE;
    return inotify_add_watch(inotify_.get(), (tree_.sysfs_root() + path).c_str(),
                             IN_ONLYDIR | IN_CREATE | IN_DELETE | IN_MOVE | writes);
}

void Hints::watch_devices() {
    if (tree_.is_live()) {
        // devtmpfs removes /dev/infiniband with its last node.
        dev_watch_ = watch("/dev");
        watch("/dev/infiniband");
        return;
    }
    for (const char* folder : {"/", "/class", "/class/infiniband", "/class/net", "/bus/pci/devices"})
        watch(folder);
    for (const std::string& name : interfaces_)
        watch("/class/net/" + name);
}

void Hints::watch_ports(const Snapshot& snapshot) {
    if (tree_.is_live())
        return;
    for (const Port& port : snapshot.ports)
        if (port.is_infiniband())
            watch("/" + port_folder(port.device, port.number));
}

void Hints::read_inotify() {
    alignas(inotify_event) std::array<char, 16384> buffer; // NOLINT(*-member-init): read() fills it
    const ssize_t size = ::read(inotify_.get(), buffer.data(), buffer.size());
    bool matters = false;
    for (ssize_t at = 0; at < size;) {
        const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + at);
        matters |= event->wd != dev_watch_ || (event->len > 0 && std::string_view(event->name) == "infiniband");
        at += static_cast<ssize_t>(sizeof *event + event->len);
    }
    if (matters)
        on_hint_();
}

void Hints::read_rtnetlink() {
    // Unparsed: which interface a name stands for may be the very thing that changed.
    recv(nl_socket_get_fd(rtnetlink_.get()), nullptr, 0, MSG_DONTWAIT | MSG_TRUNC);
    on_hint_();
}
