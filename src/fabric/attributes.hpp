// This module builds management queries, and decodes the attributes in their replies.
#pragma once

#include "fabric/mad_port.hpp"

namespace ib_ready {

// Decodes the SA's PathRecord.
Path path_of(const Reply& reply);

Query directed_query(unsigned attribute, const Route& route, unsigned modifier = 0);

// Returns the node that answered a NodeInfo query, and the port through which the query arrived.
CableEnd cable_end_of(const Reply& node_info);
std::optional<std::string> description_of(const Reply& node_description);

// The link's rate in Mb/s. `capabilities` is the PortInfo of port 0 on a switch, and of the port itself elsewhere.
std::optional<uint32_t> rate_of(const Reply& port_info, const Reply& capabilities);

} // namespace ib_ready
