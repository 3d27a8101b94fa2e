#include "gate/jobs.hpp"

#include "gate/assess.hpp"
#include "gate/roles.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

// A VF or sub-function has no PCIe link of its own.
static std::string physical_function_folder(const Snapshot& inventory, const std::string& pci) {
    auto function = inventory.functions.find(pci);
    if (function != inventory.functions.end() && !function->second.parent.empty())
        function = inventory.functions.find(function->second.parent);
    return function == inventory.functions.end() ? "" : function->second.folder;
}

// The ports of one adapter share a job.
static void add_port(std::vector<Job>& jobs, Job::Kind kind, const Port& port, const Snapshot& inventory,
                     std::vector<uint16_t> groups = {}) {
    if (jobs.empty() || jobs.back().key.second != port.adapter)
        jobs.push_back({{kind, port.adapter}, port.device, physical_function_folder(inventory, port.pci_function())});
    jobs.back().ports.push_back({.number = port.number,
                                 .counted = port.counted(),
                                 .may_read_counters = port.counted() && !port.role_doubt,
                                 .omni_path = port.omni_path,
                                 .groups = std::move(groups)});
}

// Returns the port's groups that have default rules or, if `defaults` is false, rules that the site has set.
static std::vector<uint16_t> groups_with_rules(const Port& port, const Settings& settings, bool defaults) {
    const auto is_wanted = [&](const std::shared_ptr<Rule>& rule) { return rule->is_default == defaults; };
    std::vector<uint16_t> groups;
    for (size_t i = 0; i < settings.groups.size(); ++i)
        if (std::ranges::any_of(settings.groups[i].rules, is_wanted) && settings.groups[i].contains(port))
            groups.push_back(static_cast<uint16_t>(i));
    return groups;
}

std::vector<Job> jobs_for(const Snapshot& inventory, const Settings& settings, const DetailRequest& request) {
    std::vector<Job> jobs;
    std::vector<Job> detail_jobs;
    for (const Port& port : inventory.ports) {
        // A stalled `role_doubt` means that the VPD is still unread, so it is not yet known whether the port counts.
        if (port.reading.fault || port.role_doubt.reason == Reason::stalled)
            continue;
        if (port.counted())
            add_port(jobs, Job::Kind::ports, port, inventory, groups_with_rules(port, settings, false));
        std::vector<uint16_t> with_defaults = groups_with_rules(port, settings, true);
        if (request.status || (port.counted() && request.any()) || !with_defaults.empty())
            add_port(detail_jobs, Job::Kind::details, port, inventory, std::move(with_defaults));
    }
    append(jobs, detail_jobs);
    for (const std::string& address : vpd_worth_reading(inventory, !request.dump.empty())) {
        const PciFunction& function = inventory.functions.at(address);
        jobs.push_back({{Job::Kind::vpd, address}, function.identity, function.folder});
    }
    if (std::ranges::any_of(inventory.ports, &Port::counted))
        for (const std::string& name : interfaces_in(settings))
            jobs.push_back({{Job::Kind::interface, name}});
    return jobs;
}

} // namespace ib_ready
