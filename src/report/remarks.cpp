#include "report/formats.hpp"

constexpr unsigned ipoib_header = 4;

// A port that is down shows a made-up rate.
static uint32_t working_rate(const Port& port) {
    return port.counted() && port.is_up() && port.details.rate ? port.details.rate->mbps : 0;
}

static std::vector<std::string> remarks_on(const Port& port, uint32_t fastest) {
    const Reading& reading = port.details;
    std::vector<std::string> remarks = reading.job_obstacles;
    if (const uint32_t rate = working_rate(port); rate > 0 && rate < fastest)
        remarks.push_back(fmt::format("{} runs at {} Gb/s, slower than its siblings at {} Gb/s", port.name(),
                                      format_gbps(rate), format_gbps(fastest)));
    if (port.vpd_unread)
        remarks.emplace_back("VPD went unread, so an NVSwitch management port that has a PCI slot to itself would be "
                             "counted; a run as root reads it, and records it for all users");
    // Omni-Path carries more than verbs can express.
    if (!port.is_up() || !reading.mtu || !reading.netdevs || port.omni_path)
        return remarks;
    for (const Netdev& netdev : *reading.netdevs)
        if (netdev.mode == "datagram" && netdev.mtu.value_or(0) + ipoib_header > *reading.mtu)
            remarks.push_back(fmt::format("{} has MTU {}, but {} with MTU {} carries only {} in datagram mode",
                                          netdev.name, netdev.mtu.value_or(0), port.name(), *reading.mtu,
                                          *reading.mtu - ipoib_header));
    return remarks;
}

std::vector<std::vector<std::string>> port_remarks(const Snapshot& snapshot) {
    uint32_t fastest = 0;
    for (const Port& port : snapshot.ports)
        fastest = std::max(fastest, working_rate(port));
    std::vector<std::vector<std::string>> remarks;
    remarks.reserve(snapshot.ports.size());
    for (const Port& port : snapshot.ports)
        remarks.push_back(remarks_on(port, fastest));
    return remarks;
}
