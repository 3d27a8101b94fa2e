// What --probe finds out about one port.
#pragma once

#include "fabric/fabric.hpp"

#include <functional>

struct SizeTiming {
    size_t bytes = 0;
    double round_trip_us = 0;
    double gbps = 0;
};

struct ProbedPath {
    // A peer of Reach=, or another port of this host.
    std::string to;
    Path promised;
    // Only to a port of this host. The MTU is 0 if nothing arrives.
    std::optional<unsigned> working_mtu{};
    std::optional<double> gbps{};
};
IB_WIRE_FIELDS(ProbedPath, to, promised, working_mtu, gbps)

struct Probe {
    // Those that have begun. A fault is that of the last.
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

struct ProbeOrder {
    Port port;
    // Other ports of this host that work. The first to which the SA gives a path gets traffic.
    std::vector<Port> partners;
    // These get none.
    std::set<Peer> peers;
    // For each figure of throughput.
    Duration span{};
    FabricOptions fabric;
};

// The two parts of a probe. They block, and report all that they have found whenever there is more.
using ProbeReport = std::function<void(const Probe&)>;
void probe_alone(const ProbeOrder& order, const ProbeReport& report);
void probe_paths(const ProbeOrder& order, const ProbeReport& report);
