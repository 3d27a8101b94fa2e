// This module defines the questions that rules put to the fabric, and the answers. The test of Verbs= counts as one
// more question.
#pragma once

#include "base/time.hpp"
#include "model/reason.hpp"

namespace ib_ready {

enum class NodeType { ca = 1, switch_node = 2, router = 3 };

struct CableEnd {
    // Another machine sets this text, so it may contain any bytes.
    std::optional<std::string> description;
    uint64_t node_guid = 0;
    uint64_t port_guid = 0;
    NodeType type = NodeType::ca;
    int port = 0;
    std::optional<uint32_t> lid;
    // The name that the node name map gives this node.
    std::optional<std::string> name;
};
IB_WIRE_FIELDS(CableEnd, description, node_guid, port_guid, type, port, lid, name)

inline constexpr int sm_state_master = 3;

// If SMInfo gets no answer, only the round trip is known. SMInfo needs QP0, and may need an M_Key.
struct SubnetManager {
    std::optional<uint64_t> guid;
    std::optional<int> state;
    std::optional<int> priority;
    std::optional<Duration> round_trip;
};

// An entry of Reach=.
struct Peer {
    bool is_guid = false;
    uint64_t value = 0;
    // If set, the SA is asked for the path to this LID. The path to a GUID is always looked up.
    bool needs_path = false;

    auto operator<=>(const Peer&) const = default; // NOLINT(*-use-nullptr,*-bool-conversion): false alarms
};

// The SA's path to a peer. An MTU or a rate of 0 stands for a code that ib-ready does not know.
struct Path {
    uint32_t lid = 0;
    uint8_t service_level = 0;
    uint16_t pkey = 0;
    unsigned mtu = 0;
    uint32_t mbps = 0;
};

// The queries that the rules need from one port.
struct FabricQuestions {
    bool sm_info = false;
    bool sa = false;
    std::set<Peer> peers{};
    bool neighbor = false;
    bool verbs = false;

    bool operator==(const FabricQuestions&) const = default;
    [[nodiscard]] bool sends_packets() const { return sa || neighbor || !peers.empty(); }
    [[nodiscard]] bool empty() const { return !sends_packets() && !verbs; }
    void add(const FabricQuestions& more);
};

// An empty outcome means that there is no answer yet. The caller adds the subject to each fault.
struct FabricFindings {
    std::optional<Fault> sm_outcome;
    SubnetManager sm;
    std::map<Peer, Fault> reach;
    std::map<Peer, Path> paths;
    std::optional<Fault> neighbor_outcome;
    std::optional<CableEnd> neighbor;
    std::optional<Fault> verbs_outcome;
    // Why the fabric could not be asked. If set, this fault is reported in place of every outcome that is not a pass.
    Fault obstacle;
    // How many packets were sent.
    unsigned packets = 0;
};
IB_WIRE_FIELDS(FabricFindings, sm_outcome, sm, reach, paths, neighbor_outcome, neighbor, verbs_outcome, obstacle,
               packets)

std::string format_guid(uint64_t guid);
std::string format_peer(const Peer& peer);

} // namespace ib_ready
