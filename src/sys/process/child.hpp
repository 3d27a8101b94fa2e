// A forked process for work that may block. A thread would not do: one that is stuck in a driver
// keeps its whole process from ending.
#pragma once

#include "sys/base/loop.hpp"

#include <optional>

namespace ibready {

// One end of the socket between parent and child. It keeps message boundaries.
class Channel {
public:
    explicit Channel(Fd socket) : socket_(std::move(socket)) {}

    [[nodiscard]] int descriptor() const { return socket_.get(); }
    // NOLINTNEXTLINE(*-use-nodiscard): a lost message shows as the end of the channel anyway
    bool send(const std::string& message) const;
    // Blocks. Empty once the other end has gone.
    [[nodiscard]] std::optional<std::string> receive() const;

private:
    Fd socket_;
};

class Child {
public:
    using Body = std::function<void(const Channel&)>;
    // Gets nothing once the child has ended. It may destroy the Child.
    using OnMessage = std::function<void(const std::optional<std::string>&)>;

    // The child holds none of the parent's descriptors, so that no caller's pipe waits for it.
    // A fork that fails shows as a child that ended at once.
    Child(Loop& loop, const Body& body, OnMessage on_message);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    Child(Child&&) = delete;
    Child& operator=(Child&&) = delete;
    // Kills it, and does not wait.
    ~Child();

    void send(const std::string& message) const { channel_->send(message); }

private:
    pid_t pid_ = -1;
    std::optional<Channel> channel_;
    OnMessage on_message_;
    std::optional<Readable> readable_;
};

// Runs `work` in a child and waits for its result, but no longer than `limit`.
std::optional<std::string> run_within(Duration limit, const std::function<std::string()>& work);

} // namespace ibready
