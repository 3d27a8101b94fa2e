#include "gate/group.hpp"

#include "gate/accept_advice.hpp"
#include "gate/worked_ports.hpp"

namespace ib_ready {

namespace {

constexpr size_t list_width = 60;

Member lost_member(const Port& port, Reason reason, const Snapshot& snapshot) {
    const auto function = snapshot.functions.find(port.pci);
    const bool passed_through = function != snapshot.functions.end() && function->second.passed_through;
    std::string fate = passed_through ? "has been handed to a VM since" : "is gone";
    if (port.role == Role::ethernet)
        fate = "has come back as Ethernet";
    const std::string subject = port.name() + (port.pci.empty() ? "" : format_text(" {} {}", address_word, port.pci));
    const std::string history = port.past.expected ? "has worked on this host" : "was here earlier in this boot";
    return {.name = port.name(),
            .fault = fault_about(subject, reason, history + " and " + fate),
            .expected = port.past.expected};
}

Member unmatched_member(const Selector& selector, const Snapshot& snapshot) {
    if (const Fault fault = selector.interface_fault(snapshot.ports))
        return {selector.text, fault};
    const std::string uncounted = describe_uncounted(snapshot, &selector);
    return {selector.text, fault_about(selector.text, Reason::no_adapter,
                                       "matches no InfiniBand port" + (uncounted.empty() ? "" : ": " + uncounted))};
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
    // The adapters that may still provide a port of the group.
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
    Member member{.name = selector.text, .fault = adapter.fault, .expected = adapter.expected};
    if (selector.kind != Selector::Kind::pci) {
        member.fault.subject = selector.text;
        member.fault.text = "is missing, and " + adapter.fault.message();
    }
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
                absent.pending.push_back({.name = adapter.name, .fault = adapter.fault, .expected = adapter.expected});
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

// Lost ports stay members. Otherwise MinPorts=all would pass with seven of seven ports after one of eight adapters has
// disappeared. A selector that now matches nothing is skipped, because find_absentees() already counts its port.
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

std::vector<Member> expected_but_gone(const Group& group, const Snapshot& snapshot) {
    std::vector<Member> gone;
    for (const Port& port : snapshot.lost)
        if (port.past.expected && (group.ports.empty() || any_matches(group.ports, port)))
            gone.push_back(lost_member(port, Reason::too_few_ports, snapshot));
    return gone;
}

Member blame_for_empty_group(const Absentees& absent, const Snapshot& snapshot) {
    if (!absent.unmatched.empty())
        return absent.unmatched.front();
    if (!snapshot.lost.empty())
        return lost_member(snapshot.lost.front(), Reason::no_adapter, snapshot);
    const std::string uncounted = describe_uncounted(snapshot);
    return {"", {Reason::no_adapter, "this host has no InfiniBand port" + (uncounted.empty() ? "" : ": " + uncounted)}};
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
            format_text("{} of {} ports are present: {}", names.size(), wanted, enumerate(names, list_width))};
}

// The group needs its `wanted` best members, and the worst of those gives the reason. For example, if two ports are
// wanted and the states are ACTIVE, INIT and DOWN, the port in INIT gives the reason. If several members have that
// reason, the first one with a final answer is named.
Member deciding_member(const std::vector<Member>& members, size_t wanted) {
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
    return *std::ranges::max_element(members, {}, preference);
}

// Prefer to name a lost port. Another port may have no cable, or may be up without ever having met the rules.
Member culprit_among(const std::vector<Member>& members, size_t wanted) {
    const auto is_certain = [](const Member& member) {
        return !member.fault.awaited && !cannot_tell(member.fault.reason);
    };
    const auto is_lost = [&](const Member& member) { return member.expected && !member.is_up && is_certain(member); };
    const Member deciding = deciding_member(members, wanted);
    const auto lost = std::ranges::find_if(members, is_lost);
    return is_certain(deciding) && !is_lost(deciding) && lost != members.end() ? *lost : deciding;
}

size_t count_up(const std::vector<Member>& members) {
    return static_cast<size_t>(std::ranges::count_if(members, &Member::is_up));
}

// Returns the default of MinPorts= in a check. A default must not lead to "cannot tell". So ports that cannot be judged
// are removed from `members` and from the result, unless no other port is in use.
size_t ports_needed_by_default(std::vector<Member>& members, const Snapshot& snapshot) {
    // VFs made by this host are not in the record. Each one that is up raises the number, or it would hide a lost port.
    const auto is_extra = [&](const Port& port) {
        return port.counted() && !link_fault(port) && is_made_by_host(snapshot, port);
    };
    const auto extra = static_cast<size_t>(std::ranges::count_if(snapshot.ports, is_extra));
    const size_t most = std::max(snapshot.expected_ports + extra, count_up(members));
    const auto is_unknown = [](const Member& member) { return member.is_in_use() && cannot_tell(member.fault.reason); };
    if (std::cmp_less_equal(most, std::ranges::count_if(members, is_unknown)))
        return 1;
    return most - std::erase_if(members, is_unknown);
}

// A port without a cable must not be named in place of one that was lost. So the ports in use come first, and the
// others are dropped if the group does not need them.
void prefer_ports_in_use(std::vector<Member>& members, size_t needed) {
    const auto unused =
        std::stable_partition(members.begin(), members.end(), [](const Member& member) { return member.is_in_use(); });
    if (std::cmp_greater_equal(unused - members.begin(), needed))
        members.erase(unused, members.end());
}

} // namespace

void judge_group(const Group& group, std::vector<Member> members, const Snapshot& snapshot, const Settings& settings,
                 GroupResult& result) {
    result.name = group.name;
    const Absentees absent = find_absentees(group, snapshot);
    const bool empty = members.empty() && absent.pending.empty();
    const size_t ports_up = count_up(members);
    const std::vector<Member> gone = expected_but_gone(group, snapshot);
    append(members, absent.pending);
    if (!group.min_ports) {
        append(members, absent.unmatched);
        append(members, lost_members(group, snapshot));
        result.needed_ports = std::max<size_t>(members.size(), 1);
    } else {
        const bool follows_record = group.has_default_count() && settings.requires_what_has_worked;
        result.needed_ports = follows_record ? ports_needed_by_default(members, snapshot) : *group.min_ports;
        append(members, gone);
    }
    result.wanted_ports = std::max(result.needed_ports, group.has_default_count() ? result.ready.size() : 0);
    if (result.ready.size() >= result.needed_ports)
        return;

    prefer_ports_in_use(members, result.needed_ports);
    Member culprit;
    if (empty)
        culprit = blame_for_empty_group(absent, snapshot);
    else if (!absent.pending.empty() || members.size() >= result.needed_ports)
        culprit = culprit_among(members, result.needed_ports);
    else if (!gone.empty())
        culprit = gone.front();
    else
        culprit.fault = too_few_fault(members, absent, result.needed_ports);
    result.fault = culprit.fault;

    const Shortfall shortfall{culprit, result.ready.size(), ports_up, snapshot.expected_ports, empty};
    if (const std::string way = way_to_accept(shortfall, group, settings); !way.empty())
        result.fault.own_advice = format_text("{}; {}", culprit.fault.advice(), way);
    if (group.min_ports && gone.empty())
        append(members, absent.unmatched);
    for (const Member& member : members)
        if (member.fault && !member.fault.has_subject_of(result.fault))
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

} // namespace ib_ready
