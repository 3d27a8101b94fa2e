// Judges one group by the ports that it has, lacks and may still get.
#include "gate/assess.hpp"

namespace {

constexpr size_t list_width = 60;

Member lost_member(const Port& port, Reason reason, const Snapshot& snapshot) {
    const auto function = snapshot.functions.find(port.pci);
    const bool passed_through = function != snapshot.functions.end() && function->second.passed_through;
    std::string fate = passed_through ? "has been handed to a VM since" : "is gone";
    if (port.role == Role::ethernet)
        fate = "has come back as Ethernet";
    return {port.name(),
            {reason,
             port.name() + (port.pci.empty() ? "" : " at " + port.pci) + " was here earlier in this boot and " + fate}};
}

Member unmatched_member(const Selector& selector, const Snapshot& snapshot) {
    if (const std::string interface = selector.describe_interface(snapshot.ports); !interface.empty())
        return {
            selector.text,
            {.reason = Reason::no_adapter, .detail = interface, .cure = "name the port in Ports=, not its interface"}};
    const std::string uncounted = describe_uncounted(snapshot, &selector);
    return {selector.text,
            {Reason::no_adapter,
             selector.text + " matches no InfiniBand port" + (uncounted.empty() ? "" : ": " + uncounted)}};
}

bool matches_counted(const Selector& selector, const Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.ports,
                               [&](const Port& port) { return port.counted() && selector.matches(port); });
}

// Whether the selector could match one more device. An adapter without a driver may yet get any free name or GUID.
bool has_room_for_more(const Selector& selector, const Snapshot& snapshot) {
    std::set<std::string> taken;
    for (const Port& port : snapshot.ports)
        if (selector.matches_device(port))
            taken.insert(port.device);
    return taken.empty() || taken.size() < glob_capacity(selector.pattern);
}

bool is_of_other_driver(const Selector& selector, const PendingAdapter& adapter, const Snapshot& snapshot) {
    const auto function = snapshot.functions.find(adapter.pci);
    return function != snapshot.functions.end() &&
           selector.pattern.starts_with(function->second.omni_path ? "mlx" : "hfi");
}

std::vector<PendingAdapter> candidate_adapters(const Selector& selector, const Snapshot& snapshot) {
    const bool by_address = selector.kind == Selector::Kind::pci;
    std::vector<PendingAdapter> candidates = snapshot.pending;
    if (!candidates.empty() && !by_address && !has_room_for_more(selector, snapshot))
        return {};
    std::erase_if(candidates, [&](const PendingAdapter& adapter) {
        return by_address ? !selector.matches_pci(adapter.pci) : is_of_other_driver(selector, adapter, snapshot);
    });
    return candidates;
}

struct Absentees {
    // Adapters that may still bring a port of the group.
    std::vector<Member> pending;
    // Selectors that match no port, and that no pending adapter could match.
    std::vector<Member> unmatched;
};

// Drops duplicates, and puts the most exact selectors first.
std::vector<Selector> by_exactness(std::vector<Selector> selectors) {
    std::set<std::string> texts;
    std::erase_if(selectors, [&](const Selector& selector) { return !texts.insert(selector.text).second; });
    std::ranges::stable_sort(selectors, [](const Selector& a, const Selector& b) {
        return std::pair(a.is_wildcard(), a.kind != Selector::Kind::pci) <
               std::pair(b.is_wildcard(), b.kind != Selector::Kind::pci);
    });
    return selectors;
}

Member awaited_member(const Selector& selector, const PendingAdapter& adapter) {
    Member member{selector.text, adapter.fault};
    if (selector.kind != Selector::Kind::pci)
        member.fault.detail = selector.text + " is missing, and " + member.fault.detail;
    return member;
}

Absentees find_absentees(const Group& group, const Snapshot& snapshot) {
    Absentees absent;
    // A pending adapter counts as one port, and is assigned to the most exact selector that could match it.
    std::set<std::string> assigned;
    const auto is_free = [&](const PendingAdapter& adapter) { return !assigned.contains(adapter.name); };
    const auto await_all = [&](const std::vector<PendingAdapter>& adapters) {
        for (const PendingAdapter& adapter : adapters)
            if (assigned.insert(adapter.name).second)
                absent.pending.push_back({adapter.name, adapter.fault});
    };
    if (group.ports.empty())
        await_all(snapshot.pending);

    for (const Selector& selector : by_exactness(group.ports)) {
        std::vector<PendingAdapter> candidates = candidate_adapters(selector, snapshot);
        const bool matched = matches_counted(selector, snapshot);
        if (!matched && candidates.empty()) {
            absent.unmatched.push_back(unmatched_member(selector, snapshot));
        } else if (selector.is_wildcard()) {
            await_all(candidates);
        } else if (!matched) {
            std::stable_partition(candidates.begin(), candidates.end(), is_free);
            assigned.insert(candidates.front().name);
            absent.pending.push_back(awaited_member(selector, candidates.front()));
        }
    }
    return absent;
}

// Lost ports stay members, so that "all" of eight rails does not become seven of seven when an adapter falls off the
// bus. A selector that now matches nothing is skipped, since find_absentees() counts its port already.
std::vector<Member> lost_members(const Group& group, const Snapshot& snapshot) {
    std::vector<Member> lost;
    for (const Port& port : snapshot.lost) {
        const auto covers = [&](const Selector& selector) {
            return selector.matches(port) && matches_counted(selector, snapshot);
        };
        if (!port.transient && (group.ports.empty() || std::ranges::any_of(group.ports, covers)))
            lost.push_back(lost_member(port, Reason::too_few_ports, snapshot));
    }
    return lost;
}

Fault empty_group_fault(const Absentees& absent, const Snapshot& snapshot) {
    if (!absent.unmatched.empty())
        return absent.unmatched.front().fault;
    if (!snapshot.lost.empty())
        return lost_member(snapshot.lost.front(), Reason::no_adapter, snapshot).fault;
    const std::string uncounted = describe_uncounted(snapshot);
    return {Reason::no_adapter, "this host has no InfiniBand port" + (uncounted.empty() ? "" : ": " + uncounted)};
}

Fault too_few_fault(const std::vector<Member>& members, const Absentees& absent, size_t wanted) {
    // A wildcard may match nothing on a healthy host too.
    if (!absent.unmatched.empty() && !has_wildcard(absent.unmatched.front().name)) {
        Fault fault = absent.unmatched.front().fault;
        fault.reason = Reason::too_few_ports;
        return fault;
    }
    std::vector<std::string> names;
    names.reserve(members.size());
    for (const Member& member : members)
        names.push_back(member.name);
    return {Reason::too_few_ports,
            fmt::format("{} of {} ports are present: {}", names.size(), wanted, enumerate(names, list_width))};
}

// The group needs its `wanted` best members, so the worst among them gives the reason: with two wanted of ACTIVE, INIT
// and DOWN, the port in INIT. Among members with that reason, the first whose read is not still awaited is named.
Fault deciding_fault(const std::vector<Member>& members, size_t wanted) {
    std::vector<Reason> reasons;
    reasons.reserve(members.size());
    for (const Member& member : members)
        reasons.push_back(member.fault.reason);
    // A pending adapter may bring more than one port.
    reasons.resize(std::max(reasons.size(), wanted), Reason::no_driver);
    std::ranges::sort(reasons, std::greater());
    const auto preference = [&](const Member& member) {
        return std::pair(member.fault.reason == reasons[wanted - 1], !member.fault.awaited);
    };
    return std::ranges::max_element(members, {}, preference)->fault;
}

} // namespace

void judge_group(const Group& group, std::vector<Member> members, const Snapshot& snapshot, GroupResult& result) {
    result.name = group.name;
    const Absentees absent = find_absentees(group, snapshot);
    const bool empty = members.empty() && absent.pending.empty();
    std::vector<Member> gone = absent.unmatched;
    append(gone, lost_members(group, snapshot));
    append(members, absent.pending);
    result.wanted_ports = group.min_ports ? *group.min_ports : std::max<size_t>(members.size() + gone.size(), 1);
    if (result.ready.size() >= result.wanted_ports)
        return;

    std::vector<Member> everyone = members;
    append(everyone, gone);
    if (empty)
        result.fault = empty_group_fault(absent, snapshot);
    else if (!group.min_ports)
        result.fault = deciding_fault(everyone, result.wanted_ports);
    else if (absent.pending.empty() && members.size() < result.wanted_ports)
        result.fault = too_few_fault(members, absent, result.wanted_ports);
    else
        result.fault = deciding_fault(members, result.wanted_ports);

    for (const Member& member : everyone)
        if (member.fault && member.fault.detail != result.fault.detail)
            result.also_missing.push_back(member.name);
}

std::string describe_uncounted(const Snapshot& snapshot, const Selector* only) {
    std::map<std::string, std::vector<std::string>> devices;
    for (const Port& port : snapshot.ports) {
        if (port.counted() || (only != nullptr && !only->matches(port)))
            continue;
        const std::map<Role, std::string> kinds{
            {Role::ethernet, port.link_layer == "Ethernet" ? "Ethernet" : "not InfiniBand"},
            {Role::management, "for management only"},
            {Role::virtual_function, "virtual"},
            {Role::ignored, "ignored"},
        };
        std::vector<std::string>& names = devices[kinds.at(port.role)];
        if (names.empty() || names.back() != port.device)
            names.push_back(port.device);
    }
    std::vector<std::string> phrases;
    phrases.reserve(devices.size());
    for (const auto& [kind, names] : devices)
        phrases.push_back(enumerate(names, list_width) + (names.size() == 1 ? " is " : " are ") + kind);
    return join(phrases, "; ");
}
