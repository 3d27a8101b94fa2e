// Writing to something that may be full, such as a socket or a pipe, without missing a deadline for it.
#pragma once

#include "core/time.hpp"

#include <functional>

namespace ibready {

class Sink {
public:
    // Runs `write`, which returns an errno, and interrupts it with EINTR if it blocks.
    int attempt(const std::function<int()>& write);
    // The same, but for a while after a write has blocked the next ones are dropped untried.
    int offer(const std::function<int()>& write);

private:
    Time blocked_until_{};
};

} // namespace ibready
