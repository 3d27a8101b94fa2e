// The ports that were counted earlier in this boot, held against those that are here now.
#include "gate/assess.hpp"

// A GUID follows its adapter to a new name or address. An address alone finds a card that was replaced.
static std::array<std::string, 3> identities(const Port& port) {
    const std::string guid = port.node_guid.value_or(0) == 0 ? "" : fmt::format("{}:{}", *port.node_guid, port.number);
    // An Ethernet function may share the GUID of its sibling.
    return {guid.empty() ? "" : guid + port.adapter, port.is_infiniband() ? guid : "", port.id()};
}

// For each seen port, what it is now, or null. No port stands for two.
static std::vector<const Port*> successors(const Snapshot& snapshot, const std::vector<Port>& seen) {
    std::vector<const Port*> found(seen.size());
    std::set<const Port*> taken;
    for (size_t kind = 0; kind < 3 && taken.size() < seen.size(); ++kind) {
        std::map<std::string, const Port*> free;
        for (const Port& port : snapshot.ports)
            if (!taken.contains(&port))
                free.emplace(identities(port).at(kind), &port);
        free.erase("");
        for (size_t i = 0; i < seen.size(); ++i) {
            const auto match = found[i] == nullptr ? free.find(identities(seen[i]).at(kind)) : free.end();
            if (match == free.end())
                continue;
            // Another adapter that does not count is no replacement.
            const Port& port = *match->second;
            if (port.counted() || !port.is_infiniband() || !seen[i].node_guid || port.node_guid == seen[i].node_guid)
                taken.insert(found[i] = free.extract(match).mapped());
        }
    }
    return found;
}

static const PciFunction* function_of(const Snapshot& snapshot, const Port& port) {
    const auto found = snapshot.functions.find(port.pci);
    return found == snapshot.functions.end() ? nullptr : &found->second;
}

static bool has_turned_ethernet(const Snapshot& snapshot, const Port& port) {
    const PciFunction* function = function_of(snapshot, port);
    return !port.is_infiniband() && (function == nullptr || !function->sensing_ports.contains(port.number));
}

std::vector<Port> find_lost(const Snapshot& snapshot, const Settings& settings, const std::vector<Port>& seen) {
    const std::vector<const Port*> now = successors(snapshot, seen);
    std::vector<Port> lost;
    for (size_t i = 0; i < seen.size(); ++i) {
        const auto is_its = [&](const PendingAdapter& adapter) { return adapter.name == seen[i].pci; };
        const bool missing = now[i] == nullptr
                                 ? std::ranges::none_of(snapshot.pending, is_its)
                                 : has_turned_ethernet(snapshot, *now[i]) && !any_matches(settings.ignore, *now[i]);
        if (missing && !any_matches(settings.ignore, seen[i]))
            lost.emplace_back(seen[i]).role = now[i] == nullptr ? Role::counted : Role::ethernet;
    }
    return lost;
}

std::vector<Port> updated_seen(const Snapshot& snapshot, const std::vector<Port>& seen) {
    const std::vector<const Port*> now = successors(snapshot, seen);
    const std::set<const Port*> known(now.begin(), now.end());
    std::vector<Port> updated;
    for (const Port& port : snapshot.ports) {
        // A port with neither a link layer nor a state is coming or going, and may be Ethernet.
        const bool counts = port.counted() && (port.link_layer || port.reading.link.state);
        const PciFunction* function = function_of(snapshot, port);
        if (counts || (known.contains(&port) && port.is_infiniband() && port.role != Role::management))
            updated.emplace_back(port).transient = function == nullptr || !function->parent.empty();
    }
    for (size_t i = 0; i < seen.size(); ++i)
        if (now[i] == nullptr || has_turned_ethernet(snapshot, *now[i]))
            updated.push_back(seen[i]);
    return updated;
}
