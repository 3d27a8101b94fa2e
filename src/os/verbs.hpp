// This module opens devices through libibverbs, and reads their partition tables. Any call may block on the adapter.
#pragma once

#include "model/snapshot.hpp"
#include "os/tree.hpp"

#include <functional>
#include <infiniband/verbs.h>

namespace ib_ready {

using VerbsContext = Handle<ibv_context, ibv_close_device>;

// Maps each device's present name to its node in /dev/infiniband, such as "uverbs0". The names come from sysfs, because
// libibverbs keeps the old name after a rename.
std::map<std::string, std::string> verbs_nodes(const Tree& tree);

struct ListedVerbsNode {
    // The node's name, such as "uverbs0". It is empty if no node was found.
    std::string name{};
    // False if a read failed, so that a node may have been missed.
    bool is_certain = false;
};

// Returns the node that sysfs lists for the device. This reads only sysfs, and never blocks.
ListedVerbsNode listed_verbs_node(const Tree& tree, const std::string& device);

// Returns the device's node. A fault is also set if ordinary users may not open the node or read the provider files.
// The caller adds the fault's subject.
Result<std::string> find_verbs_node(const Tree& tree, const std::string& device);

// Returns null and sets errno on failure. A missing node fails before libibverbs is called, because libibverbs would
// load ib_uverbs.
VerbsContext open_verbs(const std::string& node);

inline constexpr std::string_view no_provider = "has no libibverbs provider: install the one that fits its driver";

// Whether this errno of open_verbs() means that the adapter has no doorbell page (UAR) for another context.
bool is_out_of_contexts(int error);
inline constexpr std::string_view no_context = "the adapter has no context left";
inline constexpr std::string_view no_context_cure = "see which processes hold them (rdma resource show ctx)";

struct VerbsPort {
    unsigned active_mtu = 0;
    bool grh_required = false;
    Fault fault;
    bool lacks_provider = false;
};

VerbsPort query_verbs_port(const Tree& tree, const std::string& device, int port);

// The partition table's slots that are in use. Each read costs a firmware command, so `stop_at` can end the list early.
Result<std::vector<PkeySlot>> read_pkeys(const Tree& tree, const std::string& device, int port,
                                         const std::function<bool(PkeySlot)>& stop_at);
// Finds a slot for the partition of `pkey`, or for any partition if `pkey` is 0. If the table has both the limited and
// the full key, the full key is preferred, unless `pkey` itself is limited. If no slot matches, the returned key is 0.
Result<PkeySlot> find_pkey(const Tree& tree, const std::string& device, int port, uint16_t pkey);
// Explains why a port is a full member of no partition, given find_pkey()'s slot. It is the text of a fault or a
// remark.
std::string lack_of_membership(const PkeySlot& best);

// RLIMIT_MEMLOCK of this process, in bytes.
uint64_t locked_memory_limit();
// Whether this process can map that much more memory with these mmap flags. It tries the mapping, because the limits do
// not apply to a privileged process.
bool may_map(size_t bytes, int flags);

} // namespace ib_ready
