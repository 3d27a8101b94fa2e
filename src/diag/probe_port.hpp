// This module tests and times the data path of one port, for --probe.
#pragma once

#include "fabric/fabric.hpp"

#include <functional>

namespace ib_ready {

struct SizeTiming {
    size_t bytes = 0;
    double round_trip_us = 0;
    double gbps = 0;
};

struct ProbedPath {
    // A peer of Reach=, or another port of this host.
    std::string to;
    Path promised;
    // These are measured only if `to` is a port of this host. The MTU is 0 if nothing arrives.
    std::optional<unsigned> working_mtu{};
    std::optional<double> gbps{};
};
IB_WIRE_FIELDS(ProbedPath, to, promised, working_mtu, gbps)

struct Probe {
    // The steps that have begun. If `fault` is set, the last step has failed.
    std::vector<std::string> steps{};
    Fault fault{};
    std::vector<SizeTiming> sizes{};
    std::vector<ProbedPath> paths{};
    std::vector<std::string> notes{};

    void add(const Probe& later) {
        append(steps, later.steps);
        fault = later.fault;
        append(sizes, later.sizes);
        append(paths, later.paths);
        append(notes, later.notes);
    }
};
IB_WIRE_FIELDS(Probe, steps, fault, sizes, paths, notes)

struct ProbeRequest {
    Port port;
    // Other ports of this host that work. Traffic goes to the first port to which the SA gives a path.
    std::vector<Port> partners;
    // The peers of Reach=. Their paths are looked up, but no traffic is sent.
    std::set<Peer> peers;
    // How long each measurement of throughput lasts.
    Duration span{};
    FabricOptions fabric;
};

// The two parts of a probe. Both block, and call `report` with all findings so far after each new finding.
using ProbeReport = std::function<void(const Probe&)>;
void probe_loopback(const ProbeRequest& request, const ProbeReport& report);
void probe_paths(const ProbeRequest& request, const ProbeReport& report);

} // namespace ib_ready
