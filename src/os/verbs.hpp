// This module opens devices through libibverbs, and reads their partition tables. Any call may block on the adapter.
#pragma once

#include "model/snapshot.hpp"
#include "os/tree.hpp"

#include <functional>
#include <infiniband/verbs.h>

namespace ib_ready {

using VerbsContext = Handle<ibv_context, ibv_close_device>;

// The nodes in /dev/infiniband, such as "uverbs0", by the present name of their device.
// libibverbs itself keeps a device's old name after a rename.
std::map<std::string, std::string> verbs_nodes(const Tree& tree);

struct ListedVerbsNode {
    // Such as "uverbs0", or empty if none was found.
    std::string name{};
    // False if a read failed, so that a node may have been missed.
    bool is_certain = false;
};

// The node that sysfs lists for the device. This call alone never blocks.
ListedVerbsNode listed_verbs_node(const Tree& tree, const std::string& device);

// The device's node. A fault is set as well if ordinary users may not open the node or read the provider files. The
// caller adds the fault's subject.
Result<std::string> find_verbs_node(const Tree& tree, const std::string& device);

// Null, with errno set, on failure. The node must exist, or libibverbs would load ib_uverbs.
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
// A slot of the key's partition, or for key 0 of any. A table may hold both keys of a partition, the limited one first,
// so the full one is preferred unless `pkey` is limited itself. The slot's key is 0 if none is found.
Result<PkeySlot> find_pkey(const Tree& tree, const std::string& device, int port, uint16_t pkey);
// Explains why a port is a full member of no partition, given find_pkey()'s slot. It is the text of a fault or a
// remark.
std::string lack_of_membership(const PkeySlot& best);

// RLIMIT_MEMLOCK of this process, in bytes.
uint64_t locked_memory_limit();
// Whether this process could map that much more memory, with these flags of mmap. It tries instead of reading the
// limits, which do not bind a privileged process.
bool may_map(size_t bytes, int flags);

} // namespace ib_ready
