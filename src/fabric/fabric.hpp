// Queries to the fabric, as Get requests through libibumad. They block, so only child processes call these functions.
#pragma once

#include "model/snapshot.hpp"

#include <functional>

struct FabricOptions {
    // Empty for the real /sys.
    std::string sysfs_root;
    // Holds a fault if the caller may not read MKeyFile=.
    Read<uint64_t> mkey;
    // How often a query is sent before it counts as unanswered.
    unsigned tries = 1;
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
    // The parts of the fabric that are missing from `cables`, and why.
    std::vector<Fault> gaps;
};
IB_WIRE_FIELDS(Scan, cables, gaps)

// After each answer, calls `report` with all the findings so far, since the parent may stop waiting at any time.
void ask_fabric(const Port& port, const FabricQuestions& questions, const FabricOptions& options,
                const std::function<void(const FabricFindings&)>& report);

// Asks the SA for the path to each peer. Nothing is sent to the peers.
std::map<Peer, Read<Path>> find_paths(const Port& port, const std::set<Peer>& peers, const FabricOptions& options);

// Follows cables outward from `ports`. Each call of `report` has only what is new; an empty Scan shows progress.
void walk_fabric(const std::vector<Port>& ports, int most_hops, const FabricOptions& options,
                 const std::function<void(const Scan&)>& report);
