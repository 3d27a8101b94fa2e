#include "fabric/mad_port.hpp"

#include <deque>
#include <infiniband/umad.h>

namespace ib_ready {

namespace {

constexpr Duration reply_timeout = 1s;
// Switches drop management packets that they have no buffer for.
constexpr size_t max_in_flight = 4;

struct alignas(8) MadBuffer {
    std::array<uint8_t, 1024> bytes{};
};

// mlx5 lets a VF register for QP0 and then rejects its packets. So a successful open does not prove that QP0 works.
bool seems_to_lack_qp0(const Tree& tree, const Port& port) {
    constexpr uint64_t sm_disabled = 0x400;
    const std::string folder = port_folder(port.device, port.number);
    // Only MLNX_OFED provides has_smi. Only the value 1 is reliable, because some ports with QP0 report 0.
    if (tree.number(folder + "has_smi") == 1U)
        return false;
    return is_virtual_function(tree, port) || (tree.number(folder + "cap_mask").value_or(0) & sm_disabled) != 0;
}

Fault diagnose_open_failure(const Tree& tree, const Port& port) {
    constexpr uint64_t old_umad_limit = 64;
    const std::string folder = "class/infiniband_mad/";
    for (const std::string& node : tree.list(folder).names) {
        const auto number = node.starts_with("umad") ? parse_digits(node.substr(4)) : std::nullopt;
        if (number >= old_umad_limit && tree.text(folder + node + "/ibdev") == port.device &&
            tree.number(folder + node + "/port") == static_cast<uint64_t>(port.number) &&
            (access(("/dev/infiniband/" + node).c_str(), R_OK | W_OK) == 0 || errno != EACCES))
            return {Reason::unsupported, "cannot ask the fabric through " + node +
                                             ": libibumad finds only 64 nodes, or 192 from rdma-core 64 on"};
    }
    return {Reason::no_access, "cannot ask the fabric: this needs root, or read and write access to "
                               "/dev/infiniband/umad*, and the ib_umad module"};
}

bool is_subnet_management(int management_class) {
    return management_class == IB_SMI_CLASS || management_class == IB_SMI_DIRECT_CLASS;
}

int whole_milliseconds(Duration span) {
    return static_cast<int>(std::max<int64_t>(std::chrono::ceil<std::chrono::milliseconds>(span).count(), 1));
}

} // namespace

bool is_virtual_function(const Tree& tree, const Port& port) {
    return !tree.link_name(device_folder(port.device) + "device/physfn").empty();
}

uint32_t Reply::field(MAD_FIELDS name) const {
    MadData copy = data;
    return mad_get_field(copy.data(), 0, name);
}

uint64_t Reply::field64(MAD_FIELDS name) const {
    MadData copy = data;
    return mad_get_field64(copy.data(), 0, name);
}

MadPort::MadPort(const Tree& tree, const Port& port, const FabricOptions& options)
    : options_(options), fault_(options.mkey.fault) {
    if (fault_)
        return;
    // Registration fails as a whole if one class fails. The QP0 classes fail on a multi-plane adapter.
    has_qp0_ = !seems_to_lack_qp0(tree, port) &&
               open(port, {IB_SMI_CLASS, IB_SMI_DIRECT_CLASS, IB_SA_CLASS, IB_PERFORMANCE_CLASS});
    if (!has_qp0_ && !open(port, {IB_SA_CLASS, IB_PERFORMANCE_CLASS}))
        fault_ = diagnose_open_failure(tree, port);
}

bool MadPort::open(const Port& port, std::vector<int> classes) {
    std::string device = port.device;
    handle_.reset(mad_rpc_open_port(device.data(), port.number, classes.data(), static_cast<int>(classes.size())));
    return handle_ != nullptr;
}

bool MadPort::send(const Query& query, uint32_t transaction, Duration timeout) {
    ib_rpc_t call{};
    call.mgtclass = query.management_class;
    call.method = IB_MAD_METHOD_GET;
    call.attr = {query.attribute, query.modifier};
    call.trid = transaction;
    call.mask = query.component_mask;
    ib_portid_t destination{};
    destination.lid = static_cast<int>(query.lid);
    if (is_subnet_management(query.management_class)) {
        call.mkey = options_.mkey.value_or(0);
        call.dataoffs = IB_SMP_DATA_OFFS;
        call.datasz = IB_SMP_DATA_SIZE;
        destination.drpath.cnt = static_cast<int>(query.route.size());
        std::copy(query.route.begin(), query.route.end(), std::next(std::begin(destination.drpath.p)));
    } else {
        call.dataoffs = query.management_class == IB_SA_CLASS ? IB_SA_DATA_OFFS : IB_PC_DATA_OFFS;
        call.datasz = IB_MAD_SIZE - call.dataoffs;
        destination.sl = query.service_level;
        destination.pkey_idx = query.pkey_index;
        destination.qp = 1;
        destination.qkey = IB_DEFAULT_QP1_QKEY;
    }
    if (query.gid) {
        destination.grh_present = 1;
        std::copy(query.gid->begin(), query.gid->end(), std::begin(destination.gid));
    }

    MadBuffer buffer;
    MadData data = query.data;
    const int size = mad_build_pkt(buffer.bytes.data(), &call, &destination, nullptr, data.data());
    ++packets_;
    return size >= 0 && umad_send(mad_rpc_portid(handle_.get()), mad_rpc_class_agent(handle_.get(), call.mgtclass),
                                  buffer.bytes.data(), size, whole_milliseconds(timeout), 0) >= 0;
}

std::optional<std::pair<uint32_t, Reply>> MadPort::receive(Duration timeout) {
    MadBuffer buffer;
    int size = IB_MAD_SIZE;
    if (umad_recv(mad_rpc_portid(handle_.get()), buffer.bytes.data(), &size, whole_milliseconds(timeout)) < 0)
        return std::nullopt;
    auto* mad = static_cast<uint8_t*>(umad_get_mad(buffer.bytes.data()));
    Reply reply;
    // The kernel returns a request that timed out with a nonzero status.
    reply.answered = umad_status(buffer.bytes.data()) == 0;
    reply.status = mad_get_field(mad, 0, IB_DRSMP_STATUS_F);
    const bool from_sa = mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F) == IB_SA_CLASS;
    std::copy(mad + (from_sa ? IB_SA_DATA_OFFS : IB_SMP_DATA_OFFS), mad + IB_MAD_SIZE, reply.data.begin());
    // The kernel owns the upper half of the transaction ID.
    return std::pair(static_cast<uint32_t>(mad_get_field64(mad, 0, IB_MAD_TRID_F)), reply);
}

// libibmad's mad_rpc() is not used because it sends one query at a time and has no deadline.
std::vector<Reply> MadPort::ask(const std::vector<Query>& queries, unsigned tries,
                                const std::function<void()>& on_progress) {
    struct Attempt {
        size_t index;
        unsigned tries_left;
        Time expires;
    };
    std::vector<Reply> replies(queries.size());
    std::deque<Attempt> waiting;
    for (size_t i = 0; i < queries.size(); ++i)
        waiting.push_back({i, tries, {}});
    std::map<uint32_t, Attempt> in_flight;

    while ((!waiting.empty() || !in_flight.empty()) && time_since_start() < options_.deadline) {
        for (; !waiting.empty() && in_flight.size() < max_in_flight; waiting.pop_front()) {
            Attempt attempt = waiting.front();
            attempt.expires = std::min(time_since_start() + reply_timeout, options_.deadline);
            if (const uint32_t transaction = packets_ + 1;
                send(queries[attempt.index], transaction, attempt.expires - time_since_start()))
                in_flight[transaction] = attempt;
        }
        if (in_flight.empty())
            break;
        // Transaction IDs increase, so the oldest query is first in the map. A failed receive counts as one try of that
        // query.
        const auto received = receive(in_flight.begin()->second.expires - time_since_start());
        const auto ended = in_flight.extract(received ? received->first : in_flight.begin()->first);
        if (!ended)
            continue;
        if (received && received->second.answered)
            replies[ended.mapped().index] = received->second;
        else if (--ended.mapped().tries_left > 0)
            waiting.push_back(ended.mapped());
        on_progress();
    }
    return replies;
}

Reply MadPort::ask(const Query& query, unsigned tries) {
    return ask({query}, tries, [] {}).front();
}

} // namespace ib_ready
