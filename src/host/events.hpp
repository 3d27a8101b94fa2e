// The kernel's signs that something has changed. Each only says "look again"; where one cannot be had, the timer
// does its work.
#pragma once

#include "host/netlink.hpp"
#include "host/workers.hpp"

// Devices and interfaces, from inotify and rtnetlink.
class Hints {
public:
    Hints(Loop& loop, const Tree& tree, std::set<std::string> interfaces, Loop::Callback on_hint);

    // Before each inventory, since watched folders come and go.
    void watch_devices();
    // Before ports are read. The real sysfs raises no events, so this is for --sysfs-root.
    void watch_ports(const Snapshot& snapshot);

private:
    int watch(const std::string& path);
    void read_inotify();
    void read_rtnetlink();

    const Tree& tree_;
    std::set<std::string> interfaces_;
    Loop::Callback on_hint_;
    Fd inotify_;
    int dev_watch_ = -1;
    NetlinkSocket rtnetlink_;
    std::optional<Readable> inotify_readable_;
    std::optional<Readable> rtnetlink_readable_;
};

// Port events from libibverbs. A child holds the handles, since opening and closing one may block.
class VerbsListener {
public:
    VerbsListener(Loop& loop, OnEvent on_event) : loop_(loop), on_event_(std::move(on_event)) {}

    // Opens what is new, and closes what is gone: some drivers cannot be removed while a handle is open.
    void follow(const Snapshot& snapshot);

private:
    void receive(const std::optional<std::string>& message);

    Loop& loop_;
    OnEvent on_event_;
    std::optional<Child> child_;
    std::set<std::string> open_;
    Time restart_at_{};
};
