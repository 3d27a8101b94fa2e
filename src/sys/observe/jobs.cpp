#include "sys/observe/jobs.hpp"

namespace ibready {
namespace {

// A VF has no PCIe link of its own.
std::string physical_function_folder(const Snapshot& inventory, const std::string& pci) {
    auto function = inventory.functions.find(pci);
    if (function != inventory.functions.end() && !function->second.parent.empty())
        function = inventory.functions.find(function->second.parent);
    return function == inventory.functions.end() ? "" : function->second.folder;
}

} // namespace

std::vector<Job> port_and_interface_jobs(const Snapshot& inventory, const Settings& settings, const Extras& extras) {
    std::vector<Job> jobs;
    for (const Port& port : inventory.ports) {
        const auto needs = port_needs(port, settings, extras);
        if (!needs || !port.reading.link_error.empty())
            continue;
        if (jobs.empty() || jobs.back().subject != port.adapter)
            jobs.push_back(
                {Job::Kind::device, port.adapter, port.device, physical_function_folder(inventory, port.pci)});
        jobs.back().ports.push_back(*needs);
    }
    if (!jobs.empty())
        for (const std::string& name : interface_needs(settings))
            jobs.push_back({Job::Kind::interface, name});
    return jobs;
}

} // namespace ibready
