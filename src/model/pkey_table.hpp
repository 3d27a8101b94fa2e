// This module walks a port's partition table. Each slot costs a firmware command, so a walk can stop early.
#pragma once

#include "model/snapshot.hpp"

#include <functional>

namespace ib_ready {

// Bit 15 of a P_Key is set for full membership. The other bits identify the partition.
constexpr unsigned partition_of(uint16_t pkey) { return pkey & 0x7fffU; }

struct PkeyWalk {
    // The slots that are in use, up to the one at which the walk stopped.
    std::vector<PkeySlot> used;
    // The last slot that could not be read, or "".
    std::string unreadable_slot;
};

enum class UnreadableSlot { skip, stop };

// Returns the value in the slot of that name.
using ReadPkey = std::function<std::optional<uint64_t>(const std::string&)>;

PkeyWalk walk_pkeys(const std::vector<std::string>& slots, const ReadPkey& read, UnreadableSlot on_unreadable,
                    const std::function<bool(PkeySlot)>& stop_at);

} // namespace ib_ready
