// This module follows the cables of the fabric, for --links. It blocks, so only a child process calls it.
// The walk is breadth-first and uses directed routes, so it needs no subnet manager.
//
// libibnetdisc is not used. It ends the whole walk at the first route that exceeds its hop limit. It also has no
// deadline, gives no partial result, and reports silent nodes only on stderr.
#pragma once

#include "fabric/fabric.hpp"

#include <functional>

namespace ib_ready {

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

// Follows cables outward from `ports`. Each call of `report` has only new results. An empty Scan signals progress.
void walk_fabric(const std::vector<Port>& ports, int most_hops, const FabricOptions& options,
                 const std::function<void(const Scan&)>& report);

} // namespace ib_ready
