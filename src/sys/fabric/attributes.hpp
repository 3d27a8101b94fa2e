// The subnet management attributes that describe nodes and ports.
#pragma once

#include "sys/fabric/mad_port.hpp"

namespace ibready {

Query directed_query(unsigned attribute, const Route& route, unsigned modifier = 0);

// The port by which a NodeInfo query entered its node.
CableEnd entered_end(const Reply& node_info);
std::optional<std::string> description_of(const Reply& node_description);

// A switch states its capabilities in the PortInfo of port 0, every other node in the port's own.
std::optional<uint32_t> rate_of(const Reply& port_info, const Reply& capabilities);

} // namespace ibready
