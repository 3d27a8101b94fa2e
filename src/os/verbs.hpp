// Devices through libibverbs. Every call here may block on the adapter.
#pragma once

#include "model/reason.hpp"
#include "os/files.hpp"

#include <infiniband/verbs.h>

using VerbsContext = Handle<ibv_context, ibv_close_device>;

// The nodes in /dev/infiniband, such as "uverbs0", by the present name of their device.
// libibverbs itself keeps a device's old name after a rename.
std::map<std::string, std::string> verbs_nodes(const Tree& tree);

// Null, with errno set, on failure. The node must exist, or libibverbs would load ib_uverbs.
VerbsContext open_verbs(const std::string& node);

struct VerbsPort {
    unsigned active_mtu = 0;
    bool grh_required = false;
    Fault fault;
};

VerbsPort query_verbs_port(const Tree& tree, const std::string& device, int port);
