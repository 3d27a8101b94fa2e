// A job is one request to a worker process. This module defines jobs and their answers, and lists the jobs that a host
// needs.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// The details that a mode displays in addition to the verdict.
struct DetailRequest {
    bool rate = false;
    // Requests the PCIe path, the firmware version, the board ID and the system GUID.
    bool card = false;
    bool link_errors = false;
    bool all_counters = false;
    // Requests everything that --status shows, for every port.
    bool status = false;
    // Under --dump, the workers log their reads in this folder.
    std::string dump{};

    [[nodiscard]] bool any() const { return rate || card || link_errors || all_counters || status; }
};

struct PortJob {
    int number = 0;
    bool counted = true;
    // Reading a management function's counters floods the kernel log.
    bool may_read_counters = false;
    bool omni_path = false;
    // Indexes of the groups whose rules apply to the port.
    std::vector<uint16_t> groups{};

    bool operator==(const PortJob&) const = default;
};
IB_WIRE_FIELDS(PortJob, number, counted, may_read_counters, omni_path, groups)

struct Job {
    // Details have a job of their own, so that a read for display or for a default rule cannot fail a port.
    enum class Kind { vpd, ports, interface, details };
    // The string is a PCI address for `vpd`, an interface name for `interface`, and otherwise Port::adapter.
    using Key = std::pair<Kind, std::string>;

    Key key;
    // The device's name. For a `vpd` job it is PciFunction::identity.
    std::string target{};
    // The sysfs folder of the PCI function, for its VPD or its PCIe link.
    std::string function_folder{};
    std::vector<PortJob> ports{};

    bool operator==(const Job&) const = default;
};
IB_WIRE_FIELDS(Job, key, target, function_folder, ports)

struct Answer {
    // Set if ib-ready itself could not do the job.
    Fault failure;
    // The key is the port number.
    std::map<int, PortReading> readings{};
    // The device was renamed or removed.
    bool gone = false;
    Vpd vpd = Vpd::unread;
    Interface interface {};
};
IB_WIRE_FIELDS(Answer, failure, readings, gone, vpd, interface)

// Lists the jobs for an inventory whose roles are assigned. A rule that is not set causes no read.
std::vector<Job> jobs_for(const Snapshot& inventory, const Settings& settings, const DetailRequest& request);

} // namespace ib_ready
