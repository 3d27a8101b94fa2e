// This module runs work that may block in a child process, and waits for it with a time limit.
#pragma once

#include "model/reason.hpp"
#include "os/child.hpp"

namespace ib_ready {

// Hands each message of `work` to `on_message`. Returns a fault if the work did not finish: the deadline came, the
// child sent nothing for 5 s, or the child died.
Fault run_in_child(Loop& loop, Time deadline, const Child::Body& work,
                   const std::function<void(const std::string&)>& on_message);

} // namespace ib_ready
