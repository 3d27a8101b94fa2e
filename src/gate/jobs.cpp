// What a look reads. A rule that is not set costs nothing.
#include "gate/assess.hpp"
#include "gate/look_cycle.hpp"
#include "rules/rule.hpp"

// A VF or sub-function has no PCIe link of its own.
static std::string physical_function_folder(const Snapshot& inventory, const std::string& pci) {
    auto function = inventory.functions.find(pci);
    if (function != inventory.functions.end() && !function->second.parent.empty())
        function = inventory.functions.find(function->second.parent);
    return function == inventory.functions.end() ? "" : function->second.folder;
}

// One job an adapter.
static void add_port(std::vector<Job>& jobs, Job::Kind kind, const Port& port, const Snapshot& inventory,
                     std::vector<uint16_t> groups = {}) {
    if (jobs.empty() || jobs.back().key.second != port.adapter)
        jobs.push_back({{kind, port.adapter}, port.device, physical_function_folder(inventory, port.pci_function())});
    jobs.back().ports.push_back(
        {port.number, port.counted(), port.counted() && !port.role_doubt, port.omni_path, std::move(groups)});
}

std::vector<Job> vpd_jobs(const Snapshot& inventory) {
    std::vector<Job> jobs;
    for (const std::string& address : vpd_worth_reading(inventory)) {
        const PciFunction& function = inventory.functions.at(address);
        jobs.push_back({{Job::Kind::vpd, address}, function.identity, function.folder});
    }
    return jobs;
}

std::vector<Job> port_jobs(const Snapshot& inventory, const Settings& settings) {
    std::vector<Job> jobs;
    for (const Port& port : inventory.ports) {
        std::vector<uint16_t> groups;
        for (size_t i = 0; i < settings.groups.size(); ++i)
            if (!settings.groups[i].rules.empty() && settings.groups[i].holds(port))
                groups.push_back(static_cast<uint16_t>(i));
        if (port.counted() && !port.reading.fault)
            add_port(jobs, Job::Kind::ports, port, inventory, std::move(groups));
    }
    return jobs;
}

std::vector<Job> interface_jobs(const Snapshot& inventory, const Settings& settings) {
    std::vector<Job> jobs;
    if (std::ranges::any_of(inventory.ports, &Port::counted))
        for (const std::string& name : interfaces_in(settings))
            jobs.push_back({{Job::Kind::interface, name}});
    return jobs;
}

std::vector<Job> detail_jobs(const Snapshot& inventory, const Details& details, const Reads& reads, Time now) {
    std::vector<Job> jobs;
    for (const Port& port : inventory.ports) {
        // An adapter that owes an answer is not given more to do.
        const Job::Key key(Job::Kind::ports, port.adapter);
        if ((details.status || (port.counted() && details.any())) && !port.reading.fault &&
            (!reads.state_of(key) || reads.result(key, now)))
            add_port(jobs, Job::Kind::details, port, inventory);
    }
    return jobs;
}
