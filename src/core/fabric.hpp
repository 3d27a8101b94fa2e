// What the fabric says when it is asked.
#pragma once

#include "core/reason.hpp"
#include "core/time.hpp"

#include <cstdint>
#include <map>
#include <vector>

namespace ibready {

enum class NodeType { ca = 1, switch_node = 2, router = 3 };

struct CableEnd {
    // Another machine's text: any bytes at all.
    std::optional<std::string> description;
    uint64_t node_guid = 0;
    uint64_t port_guid = 0;
    NodeType type = NodeType::ca;
    int port = 0;
    std::optional<uint32_t> lid;
    // From the node name map.
    std::optional<std::string> name;
};

struct Cable {
    CableEnd from;
    CableEnd to;
    int state = 0;
    std::optional<uint32_t> mbps;
    int hops = 0;
};

struct Scan {
    std::vector<Cable> cables;
    // Each names a part of the fabric that is missing from `cables`.
    std::vector<Fault> gaps;
};

inline constexpr int sm_state_master = 3;

// Without QP0 only the round trip is known.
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

    bool operator==(const Peer&) const = default;
    bool operator<(const Peer& other) const {
        return std::pair(is_guid, value) < std::pair(other.is_guid, other.value);
    }
};

// An empty outcome means that the question has had no answer yet.
struct FabricFindings {
    std::optional<Fault> sm_outcome;
    SubnetManager sm;
    std::map<Peer, Fault> reach;
    std::optional<Fault> neighbor_outcome;
    std::optional<CableEnd> neighbor;
};

// One round of questions on one port.
struct FabricQuestions {
    bool sm_info = false;
    bool sa = false;
    std::vector<Peer> peers;
    bool neighbor = false;

    bool operator==(const FabricQuestions&) const = default;
    [[nodiscard]] bool empty() const { return !sa && !neighbor && peers.empty(); }
};

inline FabricFindings all_failed(const FabricQuestions& questions, const Fault& fault) {
    FabricFindings findings;
    findings.sm_outcome = findings.neighbor_outcome = fault;
    for (const Peer& peer : questions.peers)
        findings.reach[peer] = fault;
    return findings;
}

} // namespace ibready
