// The queries behind LiveSM=, Reach= and Neighbor=.
#include "core/parse/sysfs_values.hpp"
#include "sys/base/loop.hpp"
#include "sys/fabric/attributes.hpp"
#include "sys/read/verbs.hpp"

namespace ibready {
namespace {

std::array<uint8_t, 16> gid_bytes(uint64_t prefix, uint64_t guid) {
    std::array<uint8_t, 16> bytes{};
    mad_set_field64(bytes.data(), 0, IB_GID_PREFIX_F, prefix);
    mad_set_field64(bytes.data(), 0, IB_GID_GUID_F, guid);
    return bytes;
}

class Questioner {
public:
    Questioner(const Port& port, const FabricOptions& options)
        : tree_(options.stand_in, Tree::Reads::may_block), port_(port), tries_(options.tries),
          mad_(tree_, port, options), own_gid_(parse_gid(tree_.text(port_folder(port.device, port.number) + "gids/0"))),
          needs_grh_(!mad_.fault() && !mad_.has_qp0() &&
                     query_verbs_port(tree_, port.device, port.number).grh_required) {}

    [[nodiscard]] const MadPort& mad() const { return mad_; }

    // A standby answers SMInfo too, and a master that is still sweeping does not serve its SA yet.
    Fault ask_sm(bool with_sm_info, SubnetManager& sm) {
        if (with_sm_info && mad_.has_qp0()) {
            const Time sent = now();
            const Reply info = mad_.ask({IB_SMI_CLASS, IB_ATTR_SMINFO, 0, {}, sm_lid()}, tries_);
            if (!info.ok())
                return {Reason::sm_silent, "gets no answer from its subnet manager"};
            const auto state = static_cast<int>(info.field(IB_SMINFO_STATE_F));
            sm = {info.field64(IB_SMINFO_GUID_F), state, static_cast<int>(info.field(IB_SMINFO_PRIO_F)), now() - sent};
            if (state != sm_state_master)
                return {Reason::sm_silent, "has a subnet manager that is " + sm_state_name(state) + ", not MASTER"};
        }
        const Time sent = now();
        if (!mad_.ask(sa_query(CLASS_PORT_INFO), tries_).ok())
            return {Reason::sm_silent, "gets no answer from the SA of its subnet manager"};
        sm.round_trip = sm.round_trip.value_or(now() - sent);
        return {};
    }

    Fault ask_peer(const Peer& peer) {
        const std::string failure = "cannot reach " + format_peer(peer) + ": ";
        Query query{IB_SMI_CLASS, IB_ATTR_NODE_INFO, 0, {}, static_cast<uint32_t>(peer.value)};
        if (peer.is_guid) {
            if (!own_gid_)
                return {Reason::unreadable, failure + "its own GID cannot be read"};
            const Reply path = mad_.ask(path_query(*own_gid_, peer.value), tries_);
            if (!path.ok())
                return {Reason::unreachable,
                        failure + (path.answered ? "the SA knows no path to it" : "the SA does not answer")};
            query.lid = path.field(IB_SA_PR_DLID_F);
        }
        if (mad_.has_qp0()) {
            const Reply info = mad_.ask(query, 1);
            if (info.ok() && (!peer.is_guid || info.field64(IB_NODE_PORT_GUID_F) == peer.value))
                return {};
        } else if (needs_grh_ && !peer.is_guid) {
            return {Reason::unsupported, failure + "this virtual port can address GUIDs only"};
        }
        // Every port has a performance agent, which needs neither QP0 nor an M_Key. Any reply will do.
        query.management_class = IB_PERFORMANCE_CLASS;
        query.attribute = CLASS_PORT_INFO;
        if (needs_grh_ && own_gid_)
            query.gid = gid_bytes(own_gid_->prefix, peer.value);
        if (mad_.ask(query, mad_.has_qp0() ? 1 : tries_).answered)
            return {};
        return {Reason::unreachable, failure + "it does not answer"};
    }

    Fault ask_neighbor(std::optional<CableEnd>& neighbor) {
        if (!mad_.has_qp0())
            return {Reason::unsupported, "has no QP0, so it cannot ask what its cable leads to"};
        const Route route{static_cast<uint8_t>(port_.number)};
        const Reply info = mad_.ask(directed_query(IB_ATTR_NODE_INFO, route), tries_);
        const auto description =
            info.ok() ? description_of(mad_.ask(directed_query(IB_ATTR_NODE_DESC, route), tries_)) : std::nullopt;
        if (!description)
            return {Reason::wrong_neighbor, "gets no answer from its neighbor, which may want an M_Key"};
        neighbor = entered_end(info);
        neighbor->description = description;
        return {};
    }

private:
    [[nodiscard]] uint32_t sm_lid() const { return port_.reading.link.sm_lid.value_or(0); }

    [[nodiscard]] Query sa_query(unsigned attribute) const {
        constexpr uint64_t well_known_sa_guid = 0x0200000000000002;
        Query query{IB_SA_CLASS, attribute, 0, {}, sm_lid()};
        if (needs_grh_ && own_gid_)
            query.gid = gid_bytes(own_gid_->prefix, well_known_sa_guid);
        return query;
    }

    [[nodiscard]] Query path_query(const Gid& own, uint64_t guid) const {
        constexpr uint64_t by_both_gids_one_path = (1U << 2U) | (1U << 3U) | (1U << 12U);
        Query query = sa_query(IB_SA_ATTR_PATHRECORD);
        query.component_mask = by_both_gids_one_path;
        mad_set_array(query.data.data(), 0, IB_SA_PR_DGID_F, gid_bytes(own.prefix, guid).data());
        mad_set_array(query.data.data(), 0, IB_SA_PR_SGID_F, gid_bytes(own.prefix, own.guid).data());
        mad_set_field(query.data.data(), 0, IB_SA_PR_NPATH_F, 1);
        return query;
    }

    Tree tree_;
    const Port& port_;
    unsigned tries_;
    MadPort mad_;
    std::optional<Gid> own_gid_;
    bool needs_grh_;
};

} // namespace

void ask_fabric(const Port& port, const FabricQuestions& questions, const FabricOptions& options,
                const std::function<void(const FabricProgress&)>& report) {
    Questioner questioner(port, options);
    if (questioner.mad().fault()) {
        report({all_failed(questions, questioner.mad().fault())});
        return;
    }
    FabricFindings found;
    const auto tell = [&] { report({found, questioner.mad().packets()}); };
    if (questions.neighbor) {
        found.neighbor_outcome = questioner.ask_neighbor(found.neighbor);
        tell();
    }
    if (questions.sa) {
        found.sm_outcome = questioner.ask_sm(questions.sm_info, found.sm);
        tell();
    }
    for (const Peer& peer : questions.peers) {
        found.reach[peer] = questioner.ask_peer(peer);
        tell();
    }
}

} // namespace ibready
