// The kernel's signs that something has changed. Each only says "read again"; where one cannot be had, the next look
// finds the change.
#pragma once

#include "gate/watch.hpp"
#include "host/netlink.hpp"
#include "os/child.hpp"

// Devices and interfaces, from inotify and rtnetlink.
class HostEvents {
public:
    HostEvents(Loop& loop, bool follow_interfaces, const Loop::Callback& on_change);

    // Before each inventory, since devtmpfs removes /dev/infiniband with its last node.
    void watch_device_nodes() { device_nodes_.watch("/dev/infiniband"); }

private:
    FolderChange dev_;
    FolderChange device_nodes_;
    NetlinkSocket rtnetlink_;
    std::optional<Readable> rtnetlink_readable_;
};

// Port events from libibverbs. A child holds the handles, since opening and closing one may block.
class VerbsListener {
public:
    using OnEvent = std::function<void(const PortEvent&)>;

    VerbsListener(Loop& loop, OnEvent on_event) : loop_(loop), on_event_(std::move(on_event)) {}

    // Opens what is new, and closes what is gone: some drivers cannot be removed while a handle is open.
    void follow(const Snapshot& snapshot);

private:
    void receive(const std::optional<std::string>& message);

    Loop& loop_;
    OnEvent on_event_;
    std::optional<Child> child_;
    // The adapters that the child was last told to listen to.
    std::set<std::string> followed_;
    Time restart_at_{};
};
