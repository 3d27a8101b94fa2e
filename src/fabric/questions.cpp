#include "fabric/questions.hpp"

#include "fabric/attributes.hpp"
#include "fabric/mad_port.hpp"
#include "model/sysfs_values.hpp"
#include "os/verbs.hpp"

namespace ib_ready {

namespace {

std::array<uint8_t, 16> gid_bytes(uint64_t prefix, uint64_t guid) {
    std::array<uint8_t, 16> bytes{};
    mad_set_field64(bytes.data(), 0, IB_GID_PREFIX_F, prefix);
    mad_set_field64(bytes.data(), 0, IB_GID_GUID_F, guid);
    return bytes;
}

Fault cannot_reach(const Peer& peer, const std::string& why, Reason reason = Reason::unreachable) {
    return {reason, "cannot reach " + format_peer(peer) + ": " + why};
}

struct Target {
    Peer peer;
    Path path;
};

class FabricClient {
public:
    FabricClient(const Port& port, const FabricOptions& options)
        : tree_(options.sysfs_root, Tree::Blocking::allowed), port_(port), tries_(options.tries),
          mad_(tree_, port, options),
          own_gid_(parse_gid(tree_.text(port_folder(port.device, port.number) + "gids/0"))) {
        // Only a VF may need a GRH. Inside a VM, sysfs does not identify VFs, so any live port without QP0 is treated
        // as one.
        if (mad_.fault() || mad_.has_qp0() || !(tree_.is_live() || is_virtual_function(tree_, port)))
            return;
        const VerbsPort verbs = query_verbs_port(tree_, port.device, port.number);
        needs_grh_ = verbs.grh_required;
        if (verbs.fault)
            grh_unknown_ = {Reason::no_access,
                            "gets no answer, and cannot tell whether it needs a GRH: " + verbs.fault.message()};
    }

    [[nodiscard]] const MadPort& mad() const { return mad_; }

    // The SA's answer is the main test. Only a master SM that has finished its first sweep runs an SA. Unlike SMInfo,
    // an SA query never needs an M_Key.
    Fault ask_sm(bool with_sm_info, SubnetManager& sm) {
        const Query query = sa_query(CLASS_PORT_INFO);
        const Time sent = time_since_start();
        Fault fault;
        if (ask_sa(query).ok())
            sm.round_trip = time_since_start() - sent;
        else
            fault = no_answer({Reason::sm_silent, "gets no answer from the SA of its subnet manager"});
        // SMInfo can explain why the SA is silent. A wait, which has only one try, skips it in that case. This reduces
        // the load on the SM while all nodes boot.
        if (!with_sm_info || !mad_.has_qp0() || (fault && tries_ == 1))
            return fault;
        const Time info_sent = time_since_start();
        const Reply info =
            mad_.ask({.management_class = IB_SMI_CLASS, .attribute = IB_ATTR_SMINFO, .lid = sm_lid()}, 1);
        if (!info.ok())
            return fault ? Fault{Reason::sm_silent, "gets no answer from its subnet manager"} : fault;
        const auto state = static_cast<int>(info.field(IB_SMINFO_STATE_F));
        sm = {info.field64(IB_SMINFO_GUID_F), state, static_cast<int>(info.field(IB_SMINFO_PRIO_F)),
              time_since_start() - info_sent};
        if (state != sm_state_master)
            return {Reason::sm_silent, "has a subnet manager that is " + sm_state_name(state) + ", not MASTER"};
        return fault;
    }

    // Pings all peers at once, so that dead peers do not use up the time of live ones.
    std::map<Peer, Fault> ask_peers(const std::set<Peer>& peers, std::map<Peer, Path>& paths,
                                    const std::function<void()>& on_progress) {
        std::map<Peer, Fault> outcomes;
        std::vector<Target> silent;
        for (const Peer& peer : peers) {
            const Result<Path> path = path_to(peer);
            outcomes[peer] = path.fault;
            if (path)
                silent.push_back({peer, paths[peer] = *path});
            on_progress();
        }
        // NodeInfo is the fallback, because partitions can block the performance agent. It is not tried first, because
        // a peer reports a wrong M_Key to the SM.
        for (unsigned i = 0; i < tries_; ++i) {
            silent = ping(silent, IB_PERFORMANCE_CLASS, on_progress);
            if (mad_.has_qp0())
                silent = ping(silent, IB_SMI_CLASS, on_progress);
        }
        for (const Target& target : silent)
            outcomes[target.peer] = no_answer(cannot_reach(target.peer, "it does not answer"));
        return outcomes;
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
        neighbor = cable_end_of(info);
        neighbor->description = description;
        return {};
    }

    Result<Path> ask_path(const Peer& peer) {
        if (!own_gid_)
            return cannot_reach(peer, "its own GID cannot be read", Reason::unreadable);
        const Reply record = ask_sa(path_query(*own_gid_, peer));
        if (record.ok())
            return path_of(record);
        return sa_silent_ ? no_answer(cannot_reach(peer, "the SA does not answer"))
                          : cannot_reach(peer, "the SA knows no path to it");
    }

private:
    // If the port may need a GRH that was not sent, a missing answer is not the fabric's fault.
    [[nodiscard]] Fault no_answer(const Fault& fault) const { return grh_unknown_ ? grh_unknown_ : fault; }

    [[nodiscard]] unsigned pkey_index(uint16_t pkey) const {
        return find_pkey(tree_, port_.device, port_.number, pkey).value_or(PkeySlot{}).index;
    }

    [[nodiscard]] uint32_t sm_lid() const { return port_.reading.link.sm_lid.value_or(0); }

    [[nodiscard]] Query sa_query(unsigned attribute) const {
        constexpr uint16_t default_partition = 0x7fff;
        constexpr uint64_t well_known_sa_guid = 0x0200000000000002;
        Query query{.management_class = IB_SA_CLASS, .attribute = attribute, .lid = sm_lid()};
        query.service_level =
            static_cast<uint8_t>(tree_.number(port_folder(port_.device, port_.number) + "sm_sl").value_or(0));
        // The SA listens in the default partition. That may not be in slot 0, because a tenant's partition can come
        // first.
        query.pkey_index = pkey_index(default_partition);
        if (needs_grh_ && own_gid_)
            query.gid = gid_bytes(own_gid_->prefix, well_known_sa_guid);
        return query;
    }

    [[nodiscard]] Query path_query(const Gid& own, const Peer& peer) const {
        constexpr uint64_t to_gid = 1U << 2U;
        constexpr uint64_t from_gid = 1U << 3U;
        constexpr uint64_t to_lid = 1U << 4U;
        constexpr uint64_t one_path = 1U << 12U;
        Query query = sa_query(IB_SA_ATTR_PATHRECORD);
        query.component_mask = from_gid | (peer.is_guid ? to_gid : to_lid) | one_path;
        if (peer.is_guid)
            mad_set_array(query.data.data(), 0, IB_SA_PR_DGID_F, gid_bytes(own.prefix, peer.value).data());
        else
            mad_set_field(query.data.data(), 0, IB_SA_PR_DLID_F, static_cast<uint32_t>(peer.value));
        mad_set_array(query.data.data(), 0, IB_SA_PR_SGID_F, gid_bytes(own.prefix, own.guid).data());
        mad_set_field(query.data.data(), 0, IB_SA_PR_NPATH_F, 1);
        return query;
    }

    // An SA that is silent or busy gets no more queries in this round.
    Reply ask_sa(const Query& query) {
        // The upper byte of the status has the SA's own errors. The lower byte is set if the SA is busy or absent.
        constexpr unsigned not_served = 0xff;
        const Reply reply = sa_silent_ ? Reply{} : mad_.ask(query, tries_);
        sa_silent_ = !reply.answered || (reply.status & not_served) != 0;
        return reply;
    }

    // A bare LID needs no query to the SA. Its P_Key is then unknown, so slot 0 is used.
    Result<Path> path_to(const Peer& peer) {
        if (!peer.is_guid && needs_grh_)
            return cannot_reach(peer, "this virtual port can address GUIDs only", Reason::unsupported);
        return peer.is_guid || peer.needs_path ? ask_path(peer) : Path{static_cast<uint32_t>(peer.value)};
    }

    // Returns the targets that did not answer. Every port has a performance agent, and even an error from it is an
    // answer.
    std::vector<Target> ping(const std::vector<Target>& targets, int management_class,
                             const std::function<void()>& on_progress) {
        const bool by_qp0 = management_class == IB_SMI_CLASS;
        std::vector<Query> queries;
        for (const Target& target : targets) {
            Query query{.management_class = management_class,
                        .attribute = by_qp0 ? unsigned{IB_ATTR_NODE_INFO} : unsigned{CLASS_PORT_INFO},
                        .lid = target.path.lid,
                        .service_level = target.path.service_level};
            if (!by_qp0 && target.path.pkey != 0)
                query.pkey_index = pkey_index(target.path.pkey);
            if (needs_grh_ && own_gid_)
                query.gid = gid_bytes(own_gid_->prefix, target.peer.value);
            queries.push_back(query);
        }
        const std::vector<Reply> replies = mad_.ask(queries, 1, on_progress);
        std::vector<Target> silent;
        for (size_t i = 0; i < targets.size(); ++i) {
            const Peer& peer = targets[i].peer;
            const bool is_peer = !peer.is_guid || replies[i].field64(IB_NODE_PORT_GUID_F) == peer.value;
            if (by_qp0 ? !replies[i].ok() || !is_peer : !replies[i].answered)
                silent.push_back(targets[i]);
        }
        return silent;
    }

    Tree tree_;
    const Port& port_;
    unsigned tries_;
    MadPort mad_;
    std::optional<Gid> own_gid_;
    bool needs_grh_ = false;
    Fault grh_unknown_;
    bool sa_silent_ = false;
};

} // namespace

void ask_fabric(const Port& port, const FabricQuestions& questions, const FabricOptions& options,
                const std::function<void(const FabricFindings&)>& report) {
    FabricClient client(port, options);
    FabricFindings found;
    const auto report_findings = [&] {
        found.packets = client.mad().packets();
        report(found);
    };
    if ((found.obstacle = client.mad().fault()))
        return report_findings();
    if (questions.neighbor) {
        found.neighbor_outcome = client.ask_neighbor(found.neighbor);
        report_findings();
    }
    if (questions.sa) {
        found.sm_outcome = client.ask_sm(questions.sm_info, found.sm);
        report_findings();
    }
    found.reach = client.ask_peers(questions.peers, found.paths, report_findings);
    report_findings();
}

std::map<Peer, Result<Path>> find_paths(const Port& port, const std::set<Peer>& peers, const FabricOptions& options) {
    FabricClient client(port, options);
    std::map<Peer, Result<Path>> paths;
    for (const Peer& peer : peers)
        paths[peer] = client.mad().fault() ? client.mad().fault() : client.ask_path(peer);
    return paths;
}

} // namespace ib_ready
