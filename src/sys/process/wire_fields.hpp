// The core types that cross between processes. A field added to one fails to compile here until it is listed.
#pragma once

#include "core/judge/needs.hpp"
#include "sys/process/wire.hpp"

// NOLINTBEGIN(*-macro-parentheses): a type name cannot be parenthesised
#define IB_WIRE_FIELDS(Type, ...)                                         \
    template <typename Stream> void fields(Stream& stream, Type& whole) { \
        auto& [__VA_ARGS__] = whole;                                      \
        wire::transfer_all(stream, __VA_ARGS__);                          \
    }
// NOLINTEND(*-macro-parentheses)

namespace ibready {

IB_WIRE_FIELDS(Fault, reason, detail, awaited)
IB_WIRE_FIELDS(Rate, mbps, lanes)
IB_WIRE_FIELDS(Netdev, name, mtu, mode)
IB_WIRE_FIELDS(Reading, link, link_error, rate, mtu, mtu_fault, pcie, pcie_fault, pkeys, counters, netdevs)
IB_WIRE_FIELDS(Interface, present, up, carrier, mtu, has_address, fault)
IB_WIRE_FIELDS(PortNeeds, number, even_if_down, rate, mtu, pcie, netdevs, link_errors, all_counters, pkeys)
IB_WIRE_FIELDS(CableEnd, description, node_guid, port_guid, type, port, lid, name)
IB_WIRE_FIELDS(Cable, from, to, state, mbps, hops)
IB_WIRE_FIELDS(Scan, cables, gaps)
IB_WIRE_FIELDS(FabricFindings, sm_outcome, sm, reach, neighbor_outcome, neighbor)

} // namespace ibready
