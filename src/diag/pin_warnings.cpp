#include "diag/pin_warnings.hpp"

namespace ib_ready {

static uint32_t present_rate(const Port& port) {
    return port.details.rate && !link_fault(port) ? port.details.rate->mbps : 0;
}

static std::string port_warning(const Port& port, uint32_t fastest) {
    if (const Fault fault = link_fault(port))
        return "not pinned: " + fault.message() + (port.past.expected ? ", and has worked before" : "");
    const uint32_t rate = present_rate(port);
    if (rate > 0 && rate < port.past.best_mbps)
        return format_text("pinned too low: {} runs at {} Gb/s, below its earlier {} Gb/s", port.name(),
                           format_gbps(rate), format_gbps(port.past.best_mbps));
    if (rate > 0 && rate < fastest)
        return format_text("perhaps pinned too low: {} runs at {} Gb/s, and another port at {} Gb/s", port.name(),
                           format_gbps(rate), format_gbps(fastest));
    return "";
}

std::vector<std::string> pin_warnings(const Snapshot& snapshot, const Group& chosen) {
    uint32_t fastest = 0;
    for (const Port& port : snapshot.ports)
        if (chosen.contains(port))
            fastest = std::max(fastest, present_rate(port));

    std::vector<std::string> warnings;
    for (const Port& port : snapshot.ports)
        if (chosen.contains(port))
            warnings.push_back(port_warning(port, fastest));
    for (const Port& port : snapshot.lost)
        if (chosen.ports.empty() || any_matches(chosen.ports, port))
            warnings.push_back("not pinned: " + port.name() + " was here before, and is gone or is Ethernet now");
    if (chosen.ports.empty())
        for (const PendingAdapter& adapter : snapshot.pending)
            warnings.push_back("not pinned: " + adapter.fault.message());
    for (const Selector& selector : chosen.ports)
        if (std::ranges::none_of(snapshot.ports,
                                 [&](const Port& port) { return port.counted() && selector.matches(port); }))
            warnings.push_back("not pinned: " + selector.text + " in --ports matches no InfiniBand port that counts");
    std::erase(warnings, "");
    return warnings;
}

} // namespace ib_ready
