#include "gate/assess.hpp"

#include "rules/rule.hpp"

namespace ib_ready {

constexpr size_t line_limit = 200;

// The port's worst fault under the rules of one group.
static Fault port_fault(const Port& port, const Group& group, const Snapshot& snapshot) {
    Fault fault = link_fault(port);
    if (!fault)
        for (const auto& rule : group.rules)
            keep_worst(fault, rule->judge(port, snapshot));
    return fault;
}

static void judge_ports(Assessment& result, const Snapshot& snapshot, const Settings& settings) {
    std::vector<std::vector<Member>> members(settings.groups.size());
    result.groups.resize(settings.groups.size());
    for (size_t index = 0; index < snapshot.ports.size(); ++index) {
        const Port& port = snapshot.ports[index];
        if (!port.counted())
            continue;
        Fault overall = link_fault(port);
        for (size_t i = 0; i < settings.groups.size(); ++i) {
            if (!settings.groups[i].contains(port))
                continue;
            const Fault fault = port_fault(port, settings.groups[i], snapshot);
            if (!fault)
                result.groups[i].ready.push_back(index);
            members[i].push_back({port.name(), fault, !link_fault(port), port.past.expected});
            keep_worst(overall, fault);
        }
        if (overall)
            result.port_faults[port.id()] = overall;
        else
            ++result.ready_ports;
    }
    for (size_t i = 0; i < settings.groups.size(); ++i)
        judge_group(settings.groups[i], std::move(members[i]), snapshot, settings, result.groups[i]);
}

// Sums the ports that the groups require. A group with the default count contains every port, so it adds only 1 to the
// sum. Otherwise ports would be counted twice.
static size_t total_wanted(const std::vector<GroupResult>& results, const Settings& settings) {
    size_t sum = 0;
    size_t most = 0;
    for (size_t i = 0; i < results.size(); ++i) {
        sum += settings.groups[i].has_default_count() ? 1 : results[i].wanted_ports;
        most = std::max(most, results[i].wanted_ports);
    }
    return std::max(sum, most);
}

static bool lacks_infiniband(const Snapshot& snapshot) {
    return !snapshot.inventory_fault && snapshot.pending.empty() && snapshot.lost.empty() &&
           std::ranges::none_of(snapshot.ports, [](const Port& port) { return port.counted(); });
}

static bool surely_has_infiniband(const Snapshot& snapshot) {
    return !snapshot.pending.empty() || !snapshot.lost.empty() ||
           std::ranges::any_of(snapshot.ports, [](const Port& port) { return port.counted() && !port.role_doubt; });
}

static void pass_without_infiniband(Assessment& result, const std::string& why) {
    result.verdict = Verdict::no_infiniband;
    result.cause = {};
    result.cause.fault.text = why.empty() ? "this host has no InfiniBand adapter" : why;
    for (GroupResult& group : result.groups)
        group.fault = {};
}

Assessment assess(const Snapshot& snapshot, const Settings& settings) {
    Assessment result;
    result.host = settings.host.short_name;
    result.settings_error = settings.error;
    judge_ports(result, snapshot, settings);
    result.wanted_ports = total_wanted(result.groups, settings);
    for (const GroupResult& group : result.groups) {
        if (group.fault.reason < result.reason() ||
            (group.fault.reason == result.reason() && result.cause.fault.awaited && !group.fault.awaited))
            result.cause = group;
    }
    if (settings.unmatched_fails && !settings.has_rules && surely_has_infiniband(snapshot))
        result.cause = {.fault = {Reason::no_rules, "no [Require] section is for " + settings.host.text()}};
    if (snapshot.inventory_fault)
        result.cause = {.fault = snapshot.inventory_fault};
    result.verdict = result.cause.fault ? Verdict::not_ready : Verdict::ready;

    if (settings.infiniband == Expectation::off)
        pass_without_infiniband(result, "turned off by InfiniBand=off");
    else if (settings.infiniband == Expectation::automatic && lacks_infiniband(snapshot))
        pass_without_infiniband(result, describe_uncounted(snapshot));

    if (snapshot.record_fault && settings.infiniband != Expectation::off && result.status() != exit_status::not_ready) {
        result.verdict = Verdict::not_ready;
        result.cause = {.fault = snapshot.record_fault};
    }
    return result;
}

Fault Assessment::fault_of(const Port& port) const {
    const auto found = port_faults.find(port.id());
    return found == port_faults.end() ? Fault{} : found->second;
}

std::string Assessment::line() const {
    if (verdict == Verdict::ready)
        return format_text("ready: {}/{} ports", ready_ports, wanted_ports);
    if (verdict == Verdict::no_infiniband)
        return clip("no-infiniband: " + printable(cause.fault.message()), line_limit);

    // Show the numbers of the failed group, because the totals of all groups could look like a pass. The totals are
    // used only if the fault belongs to no group.
    const bool of_group = cause.wanted_ports > 0;
    const std::string group = cause.name.empty() ? "" : std::string(group_words) + cause.name;
    const std::string tail = format_text("{} ({}/{}{}", group, of_group ? cause.ready.size() : ready_ports,
                                         of_group ? cause.wanted_ports : wanted_ports, ready_count_words);
    std::string head = printable(format_text("{}: {}", reason_code(reason()), cause.fault.message()));
    constexpr size_t list_overhead = std::string_view("; also not ready:  and 999 more").size();
    const size_t used = head.size() + tail.size() + list_overhead;
    if (!cause.also_missing.empty() && used < line_limit)
        head += "; also not ready: " + printable(enumerate(cause.also_missing, line_limit - used));
    return clip(head, line_limit - tail.size()) + tail;
}

std::string_view verdict_name(Verdict verdict) {
    if (verdict == Verdict::ready)
        return "ready";
    return verdict == Verdict::not_ready ? "not-ready" : "no-infiniband";
}

} // namespace ib_ready
