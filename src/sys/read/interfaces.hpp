// The interfaces of Interface=. Reading one may block, since a stuck driver can hold the kernel's rtnl lock.
#pragma once

#include "core/snapshot.hpp"
#include "sys/base/tree.hpp"

namespace ibready {

// By its name or an alternative one, through rtnetlink; from the tree if that is not live.
Interface read_interface(const Tree& tree, const std::string& name);

} // namespace ibready
