// This module sends and receives management datagrams (MADs) on one local port. It sends only Get requests. It opens no
// issm device, which would mark the port as a subnet manager.
#pragma once

#include "fabric/fabric.hpp"
#include "os/loop.hpp"
#include "os/tree.hpp"

#include <infiniband/mad.h>

namespace ib_ready {

// A directed route lists the exit port at each node, from this host outward.
using Route = std::vector<uint8_t>;
using MadData = std::array<uint8_t, IB_SA_DATA_SIZE>;

struct Query {
    int management_class = IB_SMI_DIRECT_CLASS;
    unsigned attribute = 0;
    unsigned modifier = 0;
    Route route{};
    uint32_t lid = 0;
    // Subnet management packets have neither a service level nor a P_Key.
    uint8_t service_level = 0;
    unsigned pkey_index = 0;
    // Only SA queries use these. `data` is the record to match, and the mask selects the fields to compare.
    uint64_t component_mask = 0;
    MadData data{};
    // If set, the query is sent with a GRH to this GID.
    std::optional<std::array<uint8_t, 16>> gid{};
};

struct Reply {
    bool answered = false;
    unsigned status = 0;
    MadData data{};

    [[nodiscard]] bool ok() const { return answered && status == 0; }
    [[nodiscard]] uint32_t field(MAD_FIELDS name) const;
    [[nodiscard]] uint64_t field64(MAD_FIELDS name) const;
};

class MadPort {
public:
    MadPort(const Tree& tree, const Port& port, const FabricOptions& options);

    // Why the port could not be opened. The caller adds the fault's subject.
    [[nodiscard]] const Fault& fault() const { return fault_; }
    // VFs and multi-plane adapters can send no subnet management packets.
    [[nodiscard]] bool has_qp0() const { return has_qp0_; }
    [[nodiscard]] unsigned packets() const { return packets_; }

    // Keeps several queries in flight. `on_progress` runs after each reply or timeout.
    std::vector<Reply> ask(const std::vector<Query>& queries, unsigned tries, const std::function<void()>& on_progress);
    Reply ask(const Query& query, unsigned tries);

private:
    bool open(const Port& port, std::vector<int> classes);
    bool send(const Query& query, uint32_t transaction, Duration timeout);
    std::optional<std::pair<uint32_t, Reply>> receive(Duration timeout);

    const FabricOptions& options_;
    Handle<ibmad_port, mad_rpc_close_port> handle_;
    Fault fault_;
    bool has_qp0_ = false;
    unsigned packets_ = 0;
};

// This relies on sysfs, so it returns false for a VF that was passed into a VM.
bool is_virtual_function(const Tree& tree, const Port& port);

} // namespace ib_ready
