// This module forks a process for work that may block. Threads are not used, because a thread that is stuck in a driver
// would keep the whole program from ending.
#pragma once

#include "os/loop.hpp"

namespace ib_ready {

// One end of the socket between parent and child. It keeps message boundaries.
class Channel {
public:
    explicit Channel(Fd socket) : socket_(std::move(socket)) {}

    [[nodiscard]] int descriptor() const { return socket_.get(); }
    // NOLINTNEXTLINE(*-use-nodiscard): a lost message shows as the end of the channel anyway
    bool send(const std::string& message) const;
    // Waits for a message. Returns nothing once the other end is closed.
    [[nodiscard]] std::optional<std::string> receive() const;

private:
    Fd socket_;
};

class Child {
public:
    using Body = std::function<void(const Channel&)>;
    // Called with no message when the child has ended. The callback may destroy the Child.
    using OnMessage = std::function<void(const std::optional<std::string>&)>;

    // The child holds none of the parent's descriptors, so that no caller's pipe waits for it.
    // Throws NoResources.
    Child(Loop& loop, const Body& body, OnMessage on_message);

    // Kills the process, and does not wait for it.
    ~Child();

    void send(const std::string& message) {
        served_at_ = time_since_start();
        channel_->send(message);
    }
    // Lets the process outlive this object. To outlive the parent process too, the child must clear PR_SET_PDEATHSIG.
    void detach() { pid_ = -1; }

    // Returns how long the process has been stopped or runnable without getting processor time. Each call takes one
    // sample, so call it regularly.
    Duration starvation();

private:
    pid_t pid_ = -1;
    std::string processor_time_;
    Time served_at_ = time_since_start();
    std::optional<Channel> channel_;
    OnMessage on_message_;
    std::optional<Readable> readable_;
};

} // namespace ib_ready
