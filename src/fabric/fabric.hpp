// Questions to the fabric, as Get requests through libibumad. They block, so a child process puts them.
#pragma once

#include "model/snapshot.hpp"

#include <functional>

struct FabricOptions {
    // As for Tree.
    std::string sysfs_root;
    // With a fault if there is one that the caller may not read.
    Read<uint64_t> mkey;
    // How often a query is sent before its silence counts.
    unsigned tries = 1;
    // No query waits beyond it.
    Time deadline = forever;
};

struct Cable {
    CableEnd from;
    CableEnd to;
    int state = 0;
    std::optional<uint32_t> mbps;
    int hops = 0;
};
IB_WIRE_FIELDS(Cable, from, to, state, mbps, hops)

struct Scan {
    std::vector<Cable> cables;
    // Each names a part of the fabric that is missing from `cables`.
    std::vector<Fault> gaps;
};
IB_WIRE_FIELDS(Scan, cables, gaps)

// Reports all that it has found after each answer.
void ask_fabric(const Port& port, const FabricQuestions& questions, const FabricOptions& options,
                const std::function<void(const FabricFindings&)>& report);

// What the SA says of the way to each peer. Nothing is sent to the peers.
std::map<Peer, Read<Path>> find_paths(const Port& port, const std::set<Peer>& peers, const FabricOptions& options);

// Follows cables outward from `ports`. Reports each part once, and an empty part as a sign of life.
void walk_fabric(const std::vector<Port>& ports, int most_hops, const FabricOptions& options,
                 const std::function<void(const Scan&)>& report);
