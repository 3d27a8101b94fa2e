#include "core/judge/needs.hpp"

#include <algorithm>
#include <set>

namespace ibready {

std::optional<PortNeeds> port_needs(const Port& port, const Settings& settings, const Extras& extras) {
    if (!port.counted() && !extras.status)
        return std::nullopt;
    // Reading a management function's counters floods the kernel log.
    const bool may_count = port.counted() && !port.role_doubt;
    PortNeeds needs;
    needs.number = port.number;
    needs.even_if_down = extras.status || extras.rate || extras.all_counters;
    needs.rate = extras.status || extras.rate;
    needs.mtu = needs.pcie = needs.netdevs = extras.status;
    needs.link_errors = may_count && extras.link_errors;
    needs.all_counters = may_count && extras.all_counters;
    for (const Group& group : settings.groups) {
        if (!group.holds(port))
            continue;
        needs.rate |= group.min_mbps > 0;
        needs.mtu |= group.min_mtu > 0;
        needs.pcie |= group.full_pcie;
        needs.pkeys.insert(needs.pkeys.end(), group.pkeys.begin(), group.pkeys.end());
    }
    return needs;
}

FabricQuestions fabric_needs(const Port& port, const Settings& settings) {
    FabricQuestions questions;
    if (!port.is_up() || port.omni_path || port.role_doubt)
        return questions;
    std::set<Peer> peers;
    for (const Group& group : settings.groups) {
        if (!group.holds(port))
            continue;
        questions.sa |= group.live_sm;
        questions.neighbor |= group.neighbor.has_value();
        peers.insert(group.reach.begin(), group.reach.end());
    }
    questions.sm_info = questions.sa;
    questions.peers.assign(peers.begin(), peers.end());
    return questions;
}

std::vector<std::string> interface_needs(const Settings& settings) {
    std::set<std::string> names;
    for (const Group& group : settings.groups)
        for (const InterfaceRule& rule : group.interfaces)
            names.insert(rule.name);
    return {names.begin(), names.end()};
}

bool has_fabric_rules(const Settings& settings) {
    return settings.infiniband != Expectation::off &&
           std::any_of(settings.groups.begin(), settings.groups.end(),
                       [](const Group& group) { return group.asks_fabric(); });
}

bool selects_by_guid(const Settings& settings) {
    const auto has_guid = [](const std::vector<Selector>& selectors) {
        return std::any_of(selectors.begin(), selectors.end(),
                           [](const Selector& selector) { return selector.kind == Selector::Kind::guid; });
    };
    return has_guid(settings.ignore) || std::any_of(settings.groups.begin(), settings.groups.end(),
                                                    [&](const Group& group) { return has_guid(group.ports); });
}

} // namespace ibready
