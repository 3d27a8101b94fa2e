#include "gate/worked_ports.hpp"

#include "gate/lost_ports.hpp"
#include "gate/timing.hpp"

namespace ib_ready {

namespace {

// Pairs an entry of the record with the present port. `present` is null if the port is gone.
struct Worked {
    Port entry;
    const Port* present = nullptr;

    // Ignored ports are not read, so they are neither up nor lost.
    [[nodiscard]] bool is_left_out(const Settings& settings) const {
        if (any_matches(settings.ignore, entry))
            return true;
        return present != nullptr &&
               (present->is_infiniband() ? !present->counted() : any_matches(settings.ignore, *present));
    }
    [[nodiscard]] bool may_replace_lost_port() const { return entry.past.expected || !entry.past.was_ignored; }
    [[nodiscard]] bool is_lost() const { return present == nullptr || !present->is_infiniband(); }
};

std::vector<Worked> with_present_ports(const std::vector<Port>& ports, const std::vector<Port>& worked) {
    const std::vector<const Port*> present = recognise_ports(ports, worked);
    std::vector<Worked> pairs;
    pairs.reserve(worked.size());
    for (size_t i = 0; i < worked.size(); ++i)
        pairs.push_back({worked[i], present[i]});
    return pairs;
}

bool is_another_card(const Port& entry, const Port& port) {
    return entry.node_guid.value_or(0) != 0 && port.node_guid.value_or(0) != 0 && entry.node_guid != port.node_guid;
}

// A new card replaces the old one, but does not inherit its rate or its verbs device.
void take_identity(Port& entry, const Port& port) {
    if (is_another_card(entry, port))
        entry.past = {.expected = entry.past.expected};
    entry.device = port.device;
    entry.number = port.number;
    entry.adapter = port.adapter;
    entry.pci = port.pci;
    entry.node_guid = port.node_guid.value_or(0) != 0 ? port.node_guid : entry.node_guid;
    entry.guid = port.guid ? port.guid : entry.guid;
}

void keep_best(TrackRecord& past, uint32_t mbps, bool has_verbs_node) {
    past.best_mbps = std::max(past.best_mbps, mbps);
    past.had_verbs_node |= has_verbs_node;
}

// An old answer is skipped. The cable may have moved to another port since then, and would be counted twice.
std::set<const Port*> ports_up_together(const Snapshot& snapshot) {
    Time newest{};
    for (const Port& port : snapshot.ports)
        newest = std::max(newest, port.read_at);
    std::set<const Port*> up;
    for (const Port& port : snapshot.ports)
        if (port.counted() && !link_fault(port) && !is_made_by_host(snapshot, port) &&
            port.read_at >= newest - overdue_after)
            up.insert(&port);
    return up;
}

// The ports that are up become the expected ones, unless that would hide a loss.
void renew_expected(std::vector<Worked>& pairs, const std::set<const Port*>& up, const Settings& settings) {
    size_t expected = 0;
    size_t left_out = 0;
    size_t usable = 0;
    for (const Worked& pair : pairs) {
        expected += pair.entry.past.expected ? 1U : 0U;
        left_out += pair.entry.past.expected && pair.is_left_out(settings) ? 1U : 0U;
        usable += up.contains(pair.present) && pair.may_replace_lost_port() ? 1U : 0U;
    }
    if (usable < expected - left_out)
        return;
    // Ignored ports stay expected, in case they count again later. The total must not exceed the largest number of
    // ports that have been up at the same time.
    size_t room = expected - std::min(expected, up.size());
    for (Worked& pair : pairs) {
        const bool stays = room > 0 && pair.entry.past.expected && pair.is_left_out(settings);
        room -= stays ? 1U : 0U;
        pair.entry.past.expected = stays || up.contains(pair.present);
    }
}

void add_missing_port(Snapshot& snapshot, const Settings& settings, const Worked& pair) {
    const auto adapter = std::ranges::find(snapshot.pending, pair.entry.adapter, &PendingAdapter::name);
    if (pair.present == nullptr && adapter != snapshot.pending.end()) {
        adapter->expected = true;
        return;
    }
    const auto is_the_same = [&](const Port& port) { return port.id() == pair.entry.id(); };
    if (const auto seen = std::ranges::find_if(snapshot.lost, is_the_same); seen != snapshot.lost.end()) {
        seen->past = pair.entry.past;
    } else if (settings.requires_what_has_worked) {
        snapshot.lost.push_back(pair.entry);
        snapshot.lost.back().role = pair.present == nullptr ? Role::counted : Role::ethernet;
    }
}

// Returns how many expected ports of `newer` may replace expected ports of `older`.
size_t count_replacements(const std::vector<Port>& older, const std::vector<Port>& newer) {
    size_t count = count_expected(newer);
    for (const Worked& pair : with_present_ports(newer, older))
        count -= pair.present != nullptr && pair.present->past.expected && !pair.may_replace_lost_port() ? 1U : 0U;
    return count;
}

} // namespace

size_t count_expected(const std::vector<Port>& worked) {
    return static_cast<size_t>(std::ranges::count_if(worked, [](const Port& port) { return port.past.expected; }));
}

bool is_made_by_host(const Snapshot& snapshot, const Port& port) {
    const auto function = snapshot.functions.find(port.pci);
    return !port.parent_pci.empty() || (function != snapshot.functions.end() && !function->second.parent.empty());
}

std::vector<Port> updated_worked(const Snapshot& snapshot, const Settings& settings, const std::vector<Port>& worked) {
    std::vector<Worked> pairs = with_present_ports(snapshot.ports, worked);
    const std::set<const Port*> up = ports_up_together(snapshot);
    std::set<const Port*> new_ports = up;
    for (const Port& port : snapshot.ports)
        if (port.role == Role::ignored && port.is_infiniband() && !is_made_by_host(snapshot, port))
            new_ports.insert(&port);
    for (const Worked& pair : pairs)
        new_ports.erase(pair.present);
    for (const Port* port : new_ports)
        pairs.push_back({{}, port});

    for (Worked& pair : pairs) {
        if (!pair.is_lost()) {
            take_identity(pair.entry, *pair.present);
            pair.entry.past.was_ignored |= pair.present->role == Role::ignored;
        }
        if (const Port* port = pair.present; up.contains(port))
            keep_best(pair.entry.past, port->details.rate ? port->details.rate->mbps : 0,
                      port->has_verbs_node.value_or(false));
    }
    renew_expected(pairs, up, settings);

    std::vector<Port> updated;
    for (Worked& pair : pairs)
        if (pair.entry.past.expected || !pair.is_lost())
            updated.push_back(std::move(pair.entry));
    return updated;
}

void apply_worked(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& worked) {
    for (const Worked& pair : with_present_ports(snapshot.ports, worked)) {
        if (!pair.is_lost())
            snapshot.ports[static_cast<size_t>(pair.present - snapshot.ports.data())].past = pair.entry.past;
        if (!pair.entry.past.expected || pair.is_left_out(settings))
            continue;
        ++snapshot.expected_ports;
        if (pair.is_lost())
            add_missing_port(snapshot, settings, pair);
    }
    std::stable_partition(snapshot.lost.begin(), snapshot.lost.end(),
                          [](const Port& port) { return port.past.expected; });
}

std::vector<Port> merged_worked(const std::vector<Port>& older, const std::vector<Port>& newer) {
    const bool older_wins = count_expected(older) >= count_replacements(older, newer);
    std::vector<Port> merged;
    for (Worked& pair : with_present_ports(older_wins ? newer : older, older_wins ? older : newer)) {
        if (const Port* other = pair.present; other != nullptr && !is_another_card(pair.entry, *other))
            keep_best(pair.entry.past, other->past.best_mbps, other->past.had_verbs_node);
        merged.push_back(std::move(pair.entry));
    }
    return merged;
}

} // namespace ib_ready
