// A job is one request to a worker process. This module defines jobs and their answers, and lists the jobs that a host
// needs.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// What a mode shows beyond the verdict.
struct DetailRequest {
    bool rate = false;
    // The PCIe path, the firmware, and which card it is.
    bool card = false;
    bool link_errors = false;
    bool all_counters = false;
    // Everything that --status shows, of every port.
    bool status = false;
    // For --dump: the folder in which the workers log their reads.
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

// One request to a worker.
struct Job {
    // Details have a job of their own, so that a read for display or for a default rule cannot fail a port.
    enum class Kind { vpd, ports, interface, details };
    // The kind, and a PCI address, an adapter or an interface.
    using Key = std::pair<Kind, std::string>;

    Key key;
    // The device's name, or for VPD the function's identity.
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
    // By port number.
    std::map<int, PortReading> readings{};
    // The device was renamed or removed.
    bool gone = false;
    Vpd vpd = Vpd::unread;
    Interface interface {};
};
IB_WIRE_FIELDS(Answer, failure, readings, gone, vpd, interface)

// The jobs that an inventory with its roles calls for. A rule that is not set costs nothing.
std::vector<Job> jobs_for(const Snapshot& inventory, const Settings& settings, const DetailRequest& request);

} // namespace ib_ready
