// This module reads the state of a network interface, for Interface=. It may block, so it runs in a worker.
#pragma once

#include "model/snapshot.hpp"
#include "os/tree.hpp"

namespace ib_ready {

// Uses rtnetlink, which also knows alternative names. Under --sysfs-root it reads the tree instead.
Interface read_interface(const Tree& tree, const std::string& name);

} // namespace ib_ready
