#include "model/pkey_table.hpp"

namespace ib_ready {

PkeyWalk walk_pkeys(const std::vector<std::string>& slots, const ReadPkey& read, UnreadableSlot on_unreadable,
                    const std::function<bool(PkeySlot)>& stop_at) {
    PkeyWalk walk;
    for (const std::string& index : slots) {
        const std::optional<uint64_t> pkey = read(index);
        if (!pkey) {
            walk.unreadable_slot = index;
            if (on_unreadable == UnreadableSlot::stop)
                break;
            continue;
        }
        const PkeySlot slot{static_cast<unsigned>(parse_digits(index).value_or(0)), static_cast<uint16_t>(*pkey)};
        if (partition_of(slot.pkey) == 0)
            continue;
        walk.used.push_back(slot);
        if (stop_at(slot))
            break;
    }
    return walk;
}

} // namespace ib_ready
