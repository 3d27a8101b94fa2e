#include "fabric/walk.hpp"

#include "fabric/attributes.hpp"
#include "fabric/mad_port.hpp"

#include <deque>
#include <list>

namespace ib_ready {

namespace {

constexpr size_t max_route_length = IB_SUBNET_PATH_HOPS_MAX - 1;

// A node whose cables are still to be followed.
struct PendingNode {
    MadPort* mad;
    Route route;
    CableEnd node;
    // The PortInfo that holds the node's LID and capabilities.
    Reply port_info;
    std::vector<int> ports;
    int hops;
};

class Walk {
public:
    Walk(int most_hops, const FabricOptions& options, const std::function<void(const Scan&)>& report)
        : tree_(options.sysfs_root, Tree::Blocking::allowed), most_hops_(most_hops), options_(options),
          report_(report) {}

    void start_at(const Port& port) {
        MadPort& mad = mads_.emplace_back(tree_, port, options_);
        if (mad.fault()) {
            unreported_.gaps.push_back(fault_about(port.name(), mad.fault().reason, mad.fault().text));
        } else if (!mad.has_qp0()) {
            unreported_.gaps.push_back(
                fault_about(port.name(), Reason::unsupported, "has no QP0, so it cannot follow cables"));
        } else if (const auto own =
                       ask(mad, {directed_query(IB_ATTR_NODE_INFO, {}), directed_query(IB_ATTR_NODE_DESC, {}),
                                 directed_query(IB_ATTR_PORT_INFO, {}, static_cast<unsigned>(port.number))});
                   own[0].ok() && own[2].ok()) {
            CableEnd end = cable_end_of(own[0]);
            end.description = description_of(own[1]);
            end.lid = own[2].field(IB_PORT_LID_F);
            pending_.push_back({&mad, {}, end, own[2], {port.number}, 1});
        } else {
            note_gap(port.name(), "does not answer, and may want an M_Key");
        }
        flush();
    }

    void run() {
        for (; !pending_.empty() && time_since_start() < options_.deadline; pending_.pop_front()) {
            follow_cables(pending_.front());
            flush();
        }
        if (!pending_.empty() || cut_short_)
            unreported_.gaps.push_back({Reason::unreachable, "the time ran out"});
        flush();
    }

private:
    // A cable that is being followed, with the route to its far end and the number of ports there.
    struct Lead {
        Cable cable{};
        Route route;
        int far_ports = 0;
    };

    void flush() {
        report_(std::exchange(unreported_, {}));
        reported_at_ = time_since_start();
    }

    std::vector<Reply> ask(MadPort& mad, const std::vector<Query>& queries) {
        return mad.ask(queries, options_.tries, [this] {
            if (time_since_start() - reported_at_ > 250ms)
                flush();
        });
    }

    // After the deadline nothing is sent, so a missing answer is not the node's fault.
    void note_gap(const std::string& subject, const std::string& what) {
        cut_short_ = time_since_start() >= options_.deadline;
        if (!cut_short_)
            unreported_.gaps.push_back(fault_about(subject, Reason::unreachable, what));
    }

    void note_gap(const CableEnd& node, int port, const std::string& what) {
        note_gap(node.description.value_or(format_guid(node.node_guid)) + "[" + std::to_string(port) + "]", what);
    }

    // The ports with a trained link whose cable has not been listed from its other end.
    std::vector<Lead> trained_ports(const PendingNode& from) {
        std::vector<Query> queries;
        for (const int port : from.ports)
            if (!listed_.contains({from.node.node_guid, port}))
                queries.push_back(directed_query(IB_ATTR_PORT_INFO, from.route, static_cast<unsigned>(port)));
        const std::vector<Reply> infos = ask(*from.mad, queries);
        std::vector<Lead> leads;
        for (size_t i = 0; i < infos.size(); ++i) {
            const auto port = static_cast<int>(queries[i].modifier);
            if (!infos[i].ok()) {
                note_gap(from.node, port, "does not report its state");
            } else if (infos[i].field(IB_PORT_PHYS_STATE_F) == phys_state::link_up) {
                const auto state = static_cast<int>(infos[i].field(IB_PORT_STATE_F));
                Lead& lead = leads.emplace_back(Lead{.route = from.route});
                lead.cable = {from.node, {}, state, rate_of(infos[i], from.port_info), from.hops};
                lead.cable.from.port = port;
                lead.route.push_back(static_cast<uint8_t>(port));
            }
        }
        return leads;
    }

    std::vector<Lead> find_far_ends(MadPort& mad, std::vector<Lead> leads) {
        std::vector<Query> queries;
        queries.reserve(leads.size());
        for (const Lead& lead : leads)
            queries.push_back(directed_query(IB_ATTR_NODE_INFO, lead.route));
        const std::vector<Reply> infos = ask(mad, queries);
        std::vector<Lead> answered;
        for (size_t i = 0; i < leads.size(); ++i) {
            Cable& cable = leads[i].cable;
            if (!infos[i].ok()) {
                note_gap(cable.from, cable.from.port, "has a link, but its far end does not answer");
            } else if (listed_.emplace(cable.from.node_guid, cable.from.port).second) {
                cable.to = cable_end_of(infos[i]);
                // If a port seems to have two cables, two nodes share a GUID. Only the first node is explored.
                if (!listed_.emplace(cable.to.node_guid, cable.to.port).second)
                    note_gap(cable.from, cable.from.port,
                             "leads to a duplicate of GUID " + format_guid(cable.to.node_guid));
                leads[i].far_ports = static_cast<int>(infos[i].field(IB_NODE_NPORTS_F));
                answered.push_back(std::move(leads[i]));
            }
        }
        return answered;
    }

    void enqueue_if_switch(MadPort& mad, const Lead& lead, const CableEnd& node, const Reply& port_info) {
        if (node.type != NodeType::switch_node || lead.cable.hops >= most_hops_)
            return;
        if (lead.route.size() == max_route_length) {
            note_gap(node, node.port, "is as far as a directed route can reach");
            return;
        }
        PendingNode next{&mad, lead.route, node, port_info, {}, lead.cable.hops + 1};
        for (int port = 1; port <= lead.far_ports; ++port)
            next.ports.push_back(port);
        pending_.push_back(std::move(next));
    }

    void follow_cables(const PendingNode& from) {
        std::vector<Lead> leads = find_far_ends(*from.mad, trained_ports(from));
        std::vector<const Lead*> unknown;
        std::vector<Query> queries;
        for (const Lead& lead : leads) {
            const CableEnd& end = lead.cable.to;
            if (!known_.emplace(key_of(end), end).second)
                continue;
            unknown.push_back(&lead);
            queries.push_back(directed_query(IB_ATTR_NODE_DESC, lead.route));
            queries.push_back(directed_query(IB_ATTR_PORT_INFO, lead.route, static_cast<unsigned>(key_of(end).second)));
        }
        const std::vector<Reply> replies = ask(*from.mad, queries);
        for (size_t i = 0; i < unknown.size(); ++i) {
            CableEnd& node = known_.at(key_of(unknown[i]->cable.to));
            const Reply& port_info = replies[2 * i + 1];
            node.description = description_of(replies[2 * i]);
            if (port_info.ok())
                node.lid = port_info.field(IB_PORT_LID_F);
            if (!node.description || !node.lid)
                note_gap(node, node.port, "does not describe itself");
            enqueue_if_switch(*from.mad, *unknown[i], node, port_info);
        }
        for (Lead& lead : leads) {
            const CableEnd& node = known_.at(key_of(lead.cable.to));
            lead.cable.to.description = node.description;
            lead.cable.to.lid = node.lid;
            unreported_.cables.push_back(std::move(lead.cable));
        }
    }

    // A switch has one LID, on port 0; every other node has one for each port.
    static std::pair<uint64_t, int> key_of(const CableEnd& end) {
        return {end.node_guid, end.type == NodeType::switch_node ? 0 : end.port};
    }

    Tree tree_;
    int most_hops_;
    const FabricOptions& options_;
    const std::function<void(const Scan&)>& report_;
    std::list<MadPort> mads_;
    std::deque<PendingNode> pending_;
    std::set<std::pair<uint64_t, int>> listed_;
    std::map<std::pair<uint64_t, int>, CableEnd> known_;
    Scan unreported_;
    Time reported_at_{};
    bool cut_short_ = false;
};

} // namespace

void walk_fabric(const std::vector<Port>& ports, int most_hops, const FabricOptions& options,
                 const std::function<void(const Scan&)>& report) {
    Walk walk(most_hops, options, report);
    for (const Port& port : ports)
        walk.start_at(port);
    walk.run();
}

} // namespace ib_ready
