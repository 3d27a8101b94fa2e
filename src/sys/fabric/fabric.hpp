// Questions to the fabric, as Get requests through libibumad. They block, so a child process puts them.
#pragma once

#include "core/snapshot.hpp"

#include <functional>

namespace ibready {

struct FabricOptions {
    // As for Tree.
    std::string stand_in;
    uint64_t mkey = 0;
    // Set if there is an M_Key that the caller may not read.
    Fault mkey_fault;
    // How often a query is sent before its silence counts.
    unsigned tries = 1;
    // No query waits beyond it.
    Time deadline = forever;
};

struct FabricProgress {
    FabricFindings findings;
    unsigned packets = 0;
};

// Reports all that it has found after each answer.
void ask_fabric(const Port& port, const FabricQuestions& questions, const FabricOptions& options,
                const std::function<void(const FabricProgress&)>& report);

// Follows cables outward from `ports`. Reports each part once, and an empty part as a sign of life.
void walk_fabric(const std::vector<Port>& ports, int most_hops, const FabricOptions& options,
                 const std::function<void(const Scan&)>& report);

} // namespace ibready
