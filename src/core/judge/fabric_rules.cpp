#include "core/judge/fabric_rules.hpp"

#include "core/judge/rules.hpp"
#include "core/text.hpp"

namespace ibready {
namespace {

std::string expand_specifiers(const std::string& pattern, const Port& port, const HostIdentity& host) {
    std::string result;
    for (size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != '%' || ++i == pattern.size() || pattern[i] == '%')
            result += pattern[std::min(i, pattern.size() - 1)];
        else
            result += glob_escape(pattern[i] == 'H' ? host.short_name : port.device);
    }
    return result;
}

// The outcome with the port's name in front, or `silence` while there is none.
Fault outcome_on(const Port& port, const Fault* outcome, Reason silence, const std::string& asked) {
    if (outcome == nullptr)
        return {silence, port.name() + " has no answer from " + asked + " yet", true};
    return *outcome ? Fault{outcome->reason, port.name() + " " + outcome->detail} : Fault{};
}

const Fault* pointer_to(const std::optional<Fault>& outcome) {
    return outcome ? &*outcome : nullptr;
}

} // namespace

Fault wrong_neighbor(const Port& port, const Group& group, const HostIdentity& host) {
    if (!group.neighbor || !port.fabric.neighbor)
        return {};
    const NeighborRule& rule = *group.neighbor;
    const CableEnd& found = *port.fabric.neighbor;
    const std::string pattern = expand_specifiers(rule.pattern, port, host);
    const std::string description = found.description.value_or("");
    const bool right_node =
        rule.guid ? *rule.guid == found.node_guid || *rule.guid == found.port_guid : glob_matches(pattern, description);
    if (right_node && rule.port.value_or(found.port) == found.port)
        return {};
    // Short enough that both ends fit into the line.
    constexpr size_t width = 52;
    const std::string seen = (rule.guid ? format_guid(found.node_guid) + " " : "") + description;
    return {Reason::wrong_neighbor, port.name() + " leads to " + clip(printable(seen), width) + "[" +
                                        std::to_string(found.port) + "], expected " + clip(printable(pattern), width) +
                                        (rule.port ? "[" + std::to_string(*rule.port) + "]" : "")};
}

Fault fabric_fault(const Port& port, const Group& group, const HostIdentity& host) {
    if (port.omni_path && group.asks_fabric())
        return {Reason::unsupported, port.name() + " is Omni-Path, where fabric rules cannot be judged"};
    const FabricFindings& found = port.fabric;
    Fault fault;
    if (group.live_sm)
        keep_farthest(fault, outcome_on(port, pointer_to(found.sm_outcome), Reason::sm_silent, "the subnet manager"));
    for (const Peer& peer : group.reach)
        keep_farthest(fault, outcome_on(port, found.reach.contains(peer) ? &found.reach.at(peer) : nullptr,
                                        Reason::unreachable, format_peer(peer)));
    if (group.neighbor) {
        keep_farthest(fault,
                      outcome_on(port, pointer_to(found.neighbor_outcome), Reason::wrong_neighbor, "its neighbor"));
        keep_farthest(fault, wrong_neighbor(port, group, host));
    }
    return fault;
}

} // namespace ibready
