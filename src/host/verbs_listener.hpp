// This module receives port events from libibverbs. An event only causes a new read. If one is lost, the next poll
// finds the change.
#pragma once

#include "gate/watch.hpp"
#include "os/child.hpp"

namespace ib_ready {

// A child process holds the verbs handles, because opening or closing one may block.
class VerbsListener {
public:
    using OnEvent = std::function<void(const PortEvent&)>;

    VerbsListener(Loop& loop, OnEvent on_event) : loop_(loop), on_event_(std::move(on_event)) {}

    // Opens new devices, and closes those that are gone. Some drivers cannot be removed while a handle is open.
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

} // namespace ib_ready
