// A forked process for work that may block. A thread would not do: one that is stuck in a driver
// keeps its whole process from ending.
#pragma once

#include "os/loop.hpp"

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
    // Called with no message when the child has ended. The callback may destroy the Child.
    using OnMessage = std::function<void(const std::optional<std::string>&)>;

    // The child holds none of the parent's descriptors, so that no caller's pipe waits for it.
    // Throws NoResources.
    Child(Loop& loop, const Body& body, OnMessage on_message);

    // Kills the process, and does not wait for it.
    ~Child();

    void send(const std::string& message) {
        served_at_ = now();
        channel_->send(message);
    }
    // Lets the process outlive this object. To outlive the parent too, its body must clear PR_SET_PDEATHSIG.
    void detach() { pid_ = -1; }

    // For how long repeated calls have found the process stopped or runnable, and without new processor time.
    Duration starvation();

private:
    pid_t pid_ = -1;
    std::string processor_time_;
    Time served_at_ = now();
    std::optional<Channel> channel_;
    OnMessage on_message_;
    std::optional<Readable> readable_;
};

// Marks by which the ib-ready processes of a host know what the others are doing. Each is a lock on one byte
// of /sys, which needs no file and no privilege, and ends with its process.
class Claims {
public:
    void take(const std::string& name) const { lock(name, F_RDLCK); }
    // A holder that was killed, and is still there, is stuck in the very work that the name stands for. This waits for
    // such holders in a sleep that a kill does end, so stuck processes do not pile up.
    void take_after_killed_holders(const std::string& name) const;
    void release(const std::string& name) const { lock(name, F_UNLCK); }
    // The other holders that belong to root or to this user. Other users' do not count, since anyone may lock /sys.
    [[nodiscard]] std::vector<pid_t> holders(const std::string& name, bool only_if_killed = false) const;

private:
    void lock(const std::string& name, short type) const;

    pid_t pid_ = getpid();
    Fd sys_{open("/sys", O_RDONLY | O_CLOEXEC)};
};
