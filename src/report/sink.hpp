// This module limits how long a write may block, so that a slow reader cannot delay the program.
#pragma once

#include "base/time.hpp"

#include <functional>

namespace ib_ready {

// Use one Sink for each socket or pipe that may be full.
class Sink {
public:
    // Runs `write` and returns its errno. A write that blocks is interrupted with EINTR, and the writes of the next
    // second are dropped.
    int try_write(const std::function<int()>& write);

private:
    Time blocked_until_{};
};

} // namespace ib_ready
