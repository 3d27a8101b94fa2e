// This module runs one piece of work in a child process, and gives up on a child that stays silent for too long.
#pragma once

#include "os/child.hpp"

namespace ib_ready {

class TimedChild {
public:
    enum class End { finished, timed_out, died };

    struct Limits {
        // The longest time between two messages.
        Duration silence{};
        Time deadline = forever;
    };

    using OnMessage = std::function<void(const std::string&)>;
    // The callback may destroy the TimedChild.
    using OnEnd = std::function<void(End)>;

    // Throws NoResources.
    TimedChild(Loop& loop, const Limits& limits, const Child::Body& work, OnMessage on_message, OnEnd on_end);

    Duration starvation() { return child_.starvation(); }

private:
    void restart_timer();
    void receive(const std::optional<std::string>& message);
    void end(End unless_finished) const;

    Limits limits_;
    OnMessage on_message_;
    OnEnd on_end_;
    bool has_finished_ = false;
    Timer timer_;
    Child child_;
};

} // namespace ib_ready
