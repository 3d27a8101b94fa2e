// This module defines the options that all queries to the fabric share.
#pragma once

#include "model/snapshot.hpp"

#include <functional>

namespace ib_ready {

struct FabricOptions {
    // Empty for the real /sys.
    std::string sysfs_root;
    // Holds a fault if the caller may not read MKeyFile=.
    Result<uint64_t> mkey;
    // How often a query is sent before it counts as unanswered.
    unsigned tries = 1;
    Time deadline = forever;
};

} // namespace ib_ready
