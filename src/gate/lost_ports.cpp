#include "gate/lost_ports.hpp"

namespace ib_ready {

// Returns the keys for matching a port, with the best first. The first has the GUID and the address. The second has
// only the GUID, for a card that was moved. The third has only the address, for a card that was replaced. An empty key
// matches nothing.
static std::array<std::string, 3> match_keys(const Port& port) {
    const std::string guid = port.node_guid.value_or(0) == 0 ? "" : format_text("{}:{}", *port.node_guid, port.number);
    // An Ethernet function may share the GUID of its sibling.
    return {guid.empty() ? "" : guid + port.adapter, port.is_infiniband() ? guid : "", port.id()};
}

std::vector<const Port*> recognise_ports(const std::vector<Port>& present, const std::vector<Port>& known) {
    std::vector<const Port*> found(known.size());
    std::set<const Port*> taken;
    for (size_t key = 0; key < 3 && taken.size() < known.size(); ++key) {
        std::map<std::string, const Port*> unmatched;
        for (const Port& port : present)
            if (!taken.contains(&port))
                unmatched.emplace(match_keys(port).at(key), &port);
        unmatched.erase("");
        for (size_t i = 0; i < known.size(); ++i) {
            const auto match = found[i] == nullptr ? unmatched.find(match_keys(known[i]).at(key)) : unmatched.end();
            if (match == unmatched.end())
                continue;
            // An uncounted InfiniBand port of a different adapter does not replace the known port.
            const Port& port = *match->second;
            if (port.counted() || !port.is_infiniband() || !known[i].node_guid || port.node_guid == known[i].node_guid)
                taken.insert(found[i] = unmatched.extract(match).mapped());
        }
    }
    return found;
}

static const PciFunction* function_of(const Snapshot& snapshot, const Port& port) {
    const auto found = snapshot.functions.find(port.pci);
    return found == snapshot.functions.end() ? nullptr : &found->second;
}

// A change to Ethernet is not a loss if the port was never up, or if the port detects its link layer automatically.
static bool is_lost_to_ethernet(const Snapshot& snapshot, const Port& seen, const Port& port) {
    const PciFunction* function = function_of(snapshot, port);
    return !port.is_infiniband() && !seen.never_up &&
           (function == nullptr || !function->sensing_ports.contains(port.number));
}

std::vector<Port> find_lost(const Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen) {
    const std::vector<const Port*> present = recognise_ports(snapshot.ports, seen);
    std::vector<Port> lost;
    for (size_t i = 0; i < seen.size(); ++i) {
        const auto has_its_address = [&](const PendingAdapter& adapter) { return adapter.name == seen[i].pci; };
        const bool missing = present[i] == nullptr ? std::ranges::none_of(snapshot.pending, has_its_address)
                                                   : is_lost_to_ethernet(snapshot, seen[i], *present[i]) &&
                                                         !any_matches(settings.ignore, *present[i]);
        if (missing && !any_matches(settings.ignore, seen[i]))
            lost.emplace_back(seen[i]).role = present[i] == nullptr ? Role::counted : Role::ethernet;
    }
    return lost;
}

std::vector<Port> updated_seen(const Snapshot& snapshot, const std::vector<Port>& seen) {
    const std::vector<const Port*> present = recognise_ports(snapshot.ports, seen);
    std::map<const Port*, const Port*> known;
    for (size_t i = 0; i < seen.size(); ++i)
        known[present[i]] = &seen[i];
    std::vector<Port> updated;
    for (const Port& port : snapshot.ports) {
        // A port with neither a link layer nor a state is coming or going, and may be Ethernet.
        const bool counts = port.counted() && (port.link_layer || port.reading.link.state);
        const PciFunction* function = function_of(snapshot, port);
        if (!counts && !(known.contains(&port) && port.is_infiniband() && port.role != Role::management))
            continue;
        Port& entry = updated.emplace_back(port);
        entry.transient = function == nullptr || !function->parent.empty();
        entry.never_up = !port.is_up() && (!known.contains(&port) || known.at(&port)->never_up);
    }
    for (size_t i = 0; i < seen.size(); ++i)
        if (present[i] == nullptr || is_lost_to_ethernet(snapshot, seen[i], *present[i]))
            updated.push_back(seen[i]);
    return updated;
}

} // namespace ib_ready
