#include "model/fabric.hpp"

namespace ib_ready {

std::string format_guid(uint64_t guid) { return format_text("0x{:016x}", guid); }

std::string format_peer(const Peer& peer) {
    return peer.is_guid ? format_guid(peer.value) : format_text("LID {}", peer.value);
}

void FabricQuestions::add(const FabricQuestions& more) {
    sm_info |= more.sm_info;
    sa |= more.sa;
    peers.insert(more.peers.begin(), more.peers.end());
    neighbor |= more.neighbor;
    verbs |= more.verbs;
}

} // namespace ib_ready
