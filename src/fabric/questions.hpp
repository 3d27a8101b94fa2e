// This module sends the queries of LiveSM=, Reach= and Neighbor=. They block, so only child processes call it.
#pragma once

#include "fabric/fabric.hpp"

#include <functional>

namespace ib_ready {

// After each answer, calls `report` with all the findings so far, since the parent may stop waiting at any time.
void ask_fabric(const Port& port, const FabricQuestions& questions, const FabricOptions& options,
                const std::function<void(const FabricFindings&)>& report);

// Asks the SA for the path to each peer. Nothing is sent to the peers.
std::map<Peer, Result<Path>> find_paths(const Port& port, const std::set<Peer>& peers, const FabricOptions& options);

} // namespace ib_ready
