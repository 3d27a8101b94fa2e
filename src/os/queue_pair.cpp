#include "os/queue_pair.hpp"

#include "os/child.hpp"
#include "os/claims.hpp"

#include <bit>
#include <filesystem>
#include <span>
#include <sys/mman.h>

namespace ib_ready {

// This is longer than the adapter's retries take. An adapter that is gone or hung may never complete a request.
constexpr Duration completion_timeout = 2s;

// Whether a cgroup of this process has used up its rdma.max for the device.
static bool is_at_cgroup_limit(const std::string& device) {
    // Each line is like "mlx5_0 hca_handle=2 hca_object=max".
    const auto words_in = [&](const std::filesystem::path& file) {
        for (const std::string& line : split(read_file(file, 65536).text, "\n"))
            if (line.starts_with(device + " "))
                return split(line, " =");
        return std::vector<std::string>();
    };
    for (const std::string& line : split(read_file("/proc/self/cgroup", 65536).text, "\n")) {
        const bool is_cgroup_v1 = glob_matches("*:rdma:/*", line);
        if (!is_cgroup_v1 && !line.starts_with("0::/"))
            continue;
        std::filesystem::path folder = is_cgroup_v1 ? "/sys/fs/cgroup/rdma" : "/sys/fs/cgroup";
        // The leading "." visits the root cgroup, which has limits too inside a container.
        for (const std::string& step : split("." + line.substr(line.find('/')), "/")) {
            const std::vector<std::string> limits = words_in((folder /= step) / "rdma.max");
            const std::vector<std::string> used = words_in(folder / "rdma.current");
            for (size_t i = 2; i < std::min(limits.size(), used.size()); i += 2)
                if (parse_digits(used[i]) >= parse_digits(limits[i]).value_or(UINT64_MAX))
                    return true;
        }
    }
    return false;
}

// EAGAIN means either that the cgroup is at its limit or that the firmware is out of resources. Only the second is the
// adapter's fault.
void QueuePair::throw_verbs_error(int error, const std::string& action) const {
    if (error == EAGAIN && is_at_cgroup_limit(device_))
        throw VerbsError(Reason::no_resources,
                         "cannot " + action + ": the cgroup of the caller allows no more; raise its rdma.max");
    throw VerbsError(Reason::no_verbs, "cannot " + action + ": " + error_text(error) + "; look in dmesg");
}

template <typename Object> Object* QueuePair::or_throw(Object* object, const std::string& action) const {
    // This is an upper bound, because the queues are locked too and the process may have a second queue pair.
    const size_t max_locked = 2 * memory_.size() + (1U << 20U);
    const int error = errno;
    if (object != nullptr)
        return object;
    if ((error == ENOMEM || error == EPERM) && !may_map(max_locked, MAP_LOCKED))
        throw VerbsError(
            Reason::no_resources,
            format_text("cannot {}: the locked-memory limit of the caller is {} KiB; raise ulimit -l or LimitMEMLOCK=",
                        action, locked_memory_limit() / 1024));
    throw_verbs_error(error, action);
}

QueuePair::QueuePair(const Tree& tree, const Port& port, size_t bytes, uint16_t partition, const OnStep& on_step)
    : device_(port.device), port_(static_cast<uint8_t>(port.number)), memory_(2 * bytes) {
    open(tree, port, on_step);

    on_step("partition");
    // Two limited members of a partition cannot communicate, so each end prefers the full key.
    const auto full_key = static_cast<uint16_t>(partition == 0 ? 0 : partition | 0x8000U);
    const Result<PkeySlot> slot = find_pkey(tree, port.device, port.number, full_key);
    if (!slot)
        throw VerbsError(slot.fault.reason, slot.fault.text);
    if (partition == 0 && !slot->is_full_member())
        throw VerbsError(Reason::no_pkey, lack_of_membership(*slot));
    if (slot->pkey == 0)
        throw VerbsError(Reason::no_pkey, format_text("is not a member of partition 0x{:04x}", partition));

    on_step("memory");
    // The pattern's period is prime, so that data that lands at the wrong offset is noticed.
    for (size_t i = 0; i < bytes; ++i)
        memory_[i] = static_cast<uint8_t>(1 + i % 251);
    domain_.reset(or_throw(ibv_alloc_pd(context_.get()), "make a protection domain"));
    constexpr unsigned access = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE;
    // The parentheses bypass the ibv_reg_mr macro, which may need a newer libibverbs than EL8 has.
    region_.reset(or_throw((ibv_reg_mr)(domain_.get(), memory_.data(), memory_.size(), access), "register memory"));

    on_step("queues");
    ibv_cq* const completions = ibv_create_cq(context_.get(), depth + 1, nullptr, nullptr, 0);
    // If no doorbell page is left, the mlx5 provider still opens a context, but then fails here.
    if (completions == nullptr && errno == EINVAL)
        throw VerbsError(Reason::no_verbs, format_text("cannot make a completion queue: most likely {}; {}", no_context,
                                                       no_context_cure));
    completions_.reset(or_throw(completions, "make a completion queue"));
    ibv_qp_init_attr wanted{};
    wanted.send_cq = wanted.recv_cq = completions_.get();
    wanted.cap = {depth, 1, 1, 1, 0};
    wanted.qp_type = IBV_QPT_RC;
    wanted.sq_sig_all = 1;
    queues_.reset(or_throw(ibv_create_qp(domain_.get(), &wanted), "make a queue pair"));
    ibv_qp_attr initial{};
    initial.qp_state = IBV_QPS_INIT;
    initial.pkey_index = static_cast<uint16_t>(slot->index);
    initial.port_num = port_;
    initial.qp_access_flags = IBV_ACCESS_REMOTE_WRITE;
    modify(initial, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);
}

void QueuePair::open(const Tree& tree, const Port& port, const OnStep& on_step) {
    on_step("node");
    const Result<std::string> node = find_verbs_node(tree, port.device);
    if (!node)
        throw VerbsError(node.fault.reason, node.fault.text);

    on_step("provider");
    context_ = open_verbs(*node);
    if (const int error = errno; !context_) {
        if (is_out_of_contexts(error))
            throw VerbsError(Reason::no_verbs, format_text("cannot be opened: {}; {}", no_context, no_context_cure));
        throw_if_exhausted(error);
        if (node.fault)
            throw VerbsError(node.fault.reason, node.fault.text);
        if (error == ENOSYS)
            throw VerbsError(Reason::no_verbs, std::string(no_provider));
        // The node's file mode allows all users, so a job may be able to open it although this caller cannot.
        if (error == EACCES || error == EPERM)
            throw VerbsError(Reason::no_access, "has /dev/infiniband/" + *node +
                                                    " open to all, but SELinux or a cgroup denies it to this caller");
        throw_verbs_error(error, "open /dev/infiniband/" + *node);
    }
    if (ibv_query_port(context_.get(), port_, &attributes_) != 0 || ibv_query_gid(context_.get(), port_, 0, &gid_) != 0)
        throw VerbsError(Reason::unreadable, "fails a query through verbs");
    if (port.omni_path && attributes_.lid == 0)
        throw VerbsError(Reason::unsupported, "has a LID that verbs cannot express");
}

void QueuePair::modify(ibv_qp_attr attributes, unsigned mask) {
    if (const int error = ibv_modify_qp(queues_.get(), &attributes, static_cast<int>(mask | IBV_QP_STATE)); error != 0)
        throw VerbsError(Reason::no_verbs, "cannot connect a queue pair: " + error_text(error) + "; look in dmesg");
}

void QueuePair::connect(const QueuePair& peer, unsigned mtu, uint8_t service_level) {
    ibv_qp_attr link{};
    link.qp_state = IBV_QPS_RTR;
    link.path_mtu = static_cast<ibv_mtu>(std::countr_zero(mtu / 128));
    link.dest_qp_num = peer.queues_->qp_num;
    link.ah_attr.dlid = peer.attributes_.lid;
    link.ah_attr.sl = service_level;
    link.ah_attr.port_num = port_;
    // VFs share their parent's LID, and are told apart by their GIDs.
    if (((attributes_.flags | peer.attributes_.flags) & IBV_QPF_GRH_REQUIRED) != 0) {
        link.ah_attr.is_global = link.ah_attr.grh.hop_limit = 1;
        link.ah_attr.grh.dgid = peer.gid_;
    }
    modify(link, IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
                     IBV_QP_MIN_RNR_TIMER);
    link.qp_state = IBV_QPS_RTS;
    // These values give four tries of 67 ms each.
    link.timeout = 14;
    link.retry_cnt = 3;
    modify(link, IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC);
}

ibv_sge QueuePair::segment(size_t offset, size_t bytes) const {
    const auto start = reinterpret_cast<uintptr_t>(memory_.data()); // NOLINT(*-reinterpret-cast): as verbs want it
    return {start + offset, static_cast<uint32_t>(bytes), region_->lkey};
}

void QueuePair::post(ibv_wr_opcode opcode, const QueuePair& peer, size_t bytes) {
    ibv_sge source = segment(0, bytes);
    ibv_send_wr work{};
    work.sg_list = &source;
    work.num_sge = 1;
    work.opcode = opcode;
    work.wr.rdma = {peer.segment(peer.inbox(), bytes).addr, peer.region_->rkey}; // NOLINT(*-union-access): verbs' own
    ibv_send_wr* refused = nullptr;
    if (const int error = ibv_post_send(queues_.get(), &work, &refused); error != 0)
        throw VerbsError(Reason::no_traffic, "cannot post a message: " + error_text(error));
}

void QueuePair::write(const QueuePair& peer, size_t bytes) { post(IBV_WR_RDMA_WRITE, peer, bytes); }

void QueuePair::send(QueuePair& peer, size_t bytes) {
    uint8_t* const arrived = &peer.memory_.at(peer.inbox());
    std::fill_n(arrived, bytes, 0);
    ibv_sge target = peer.segment(peer.inbox(), bytes);
    ibv_recv_wr work{0, nullptr, &target, 1};
    ibv_recv_wr* refused = nullptr;
    if (const int error = ibv_post_recv(peer.queues_.get(), &work, &refused); error != 0)
        throw VerbsError(Reason::no_traffic, "cannot post a receive: " + error_text(error));
    post(IBV_WR_SEND, peer, bytes);
    if (await_completions() == 1)
        peer.await_completions();
    if (!std::equal(arrived, arrived + bytes, memory_.begin()))
        throw VerbsError(Reason::no_traffic, "sends a test message that arrives changed");
}

unsigned QueuePair::await_completions() {
    std::array<ibv_wc, depth> ended{};
    for (const Time start = time_since_start();;) {
        // The time is taken before the poll, so that a process that was descheduled polls once more before it gives up.
        const Duration waited = time_since_start() - start;
        const int count = ibv_poll_cq(completions_.get(), depth, ended.data());
        if (count < 0)
            throw VerbsError(Reason::no_traffic, "cannot poll its completion queue");
        for (const ibv_wc& completion : std::span(ended.data(), static_cast<size_t>(count)))
            if (completion.status != IBV_WC_SUCCESS)
                throw VerbsError(Reason::no_traffic, format_text("fails to deliver a test message: {}",
                                                                 ibv_wc_status_str(completion.status)));
        if (count > 0)
            return static_cast<unsigned>(count);
        if (waited > completion_timeout)
            throw VerbsError(Reason::no_traffic, "sends a test message that never arrives");
        if (waited > 1ms)
            usleep(100);
    }
}

Fault test_verbs(const Tree& tree, const Port& port) try {
    // The message is one packet at the largest MTU.
    constexpr size_t bytes = 4096;
    const Claims claims;
    claims.take_after_killed_holders("verbs of " + port.adapter);
    QueuePair pair(tree, port, bytes, 0, [](std::string_view) {});
    pair.connect(pair, pair.active_mtu(), 0);
    pair.send(pair, bytes);
    return {};
} catch (const VerbsError& error) {
    return error.fault();
} catch (const NoResources& error) {
    return {Reason::no_resources, std::string("cannot be tested: ") + error.what()};
}

} // namespace ib_ready
