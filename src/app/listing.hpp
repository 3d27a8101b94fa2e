// Which ports the modes that list, rather than judge, are about.
#pragma once

#include "app/context.hpp"

namespace ibready {

// For --links, --counters and --from-host: the same ports count, but no rule is judged.
Settings without_rules(Settings settings);

// The counted ports, narrowed by --ports if that flag is given.
std::vector<Port> listed_ports(const Context& context, const Settings& settings, const Snapshot& snapshot);

} // namespace ibready
