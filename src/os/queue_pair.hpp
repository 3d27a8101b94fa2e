// This module sets up one end of a reliable connection, as a user's job would. Any call may block on the adapter, so
// only child processes use it. If the child is killed, the kernel frees its verbs objects.
#pragma once

#include "model/snapshot.hpp"
#include "os/verbs.hpp"

#include <functional>

namespace ib_ready {

// A step of the setup or a transfer has failed. The caller adds the fault's subject.
struct VerbsError : std::runtime_error {
    VerbsError(Reason why, const std::string& text) : std::runtime_error(text), reason(why) {}
    [[nodiscard]] Fault fault() const { return {reason, what()}; }

    Reason reason;
};

class QueuePair {
public:
    // Called with the name of each step as it begins.
    using OnStep = std::function<void(std::string_view)>;

    // How many writes may be in flight at once.
    static constexpr unsigned depth = 32;

    // `bytes` is the size of the largest message. Partition 0 means any partition in which the port is a full member.
    QueuePair(const Tree& tree, const Port& port, size_t bytes, uint16_t partition, const OnStep& on_step);

    [[nodiscard]] unsigned active_mtu() const { return 128U << static_cast<unsigned>(attributes_.active_mtu); }

    // Call once on each end. A queue pair may be its own peer.
    void connect(const QueuePair& peer, unsigned mtu, uint8_t service_level);
    // Returns once the message has arrived unchanged.
    void send(QueuePair& peer, size_t bytes);
    // Starts an RDMA write.
    void write(const QueuePair& peer, size_t bytes);
    // Waits for at least one send, write or receive to complete, and returns how many have.
    unsigned await_completions();

private:
    void open(const Tree& tree, const Port& port, const OnStep& on_step);
    void modify(ibv_qp_attr attributes, unsigned mask);
    void post(ibv_wr_opcode opcode, const QueuePair& peer, size_t bytes);
    [[nodiscard]] ibv_sge segment(size_t offset, size_t bytes) const;
    [[nodiscard]] size_t inbox() const { return memory_.size() / 2; }
    template <typename Object> Object* or_throw(Object* object, const std::string& action) const;
    [[noreturn]] void throw_verbs_error(int error, const std::string& action) const;

    std::string device_;
    uint8_t port_;
    ibv_port_attr attributes_{};
    ibv_gid gid_{};
    // The first half is the message to send, and the second half is the inbox.
    std::vector<uint8_t> memory_;
    VerbsContext context_;
    Handle<ibv_pd, ibv_dealloc_pd> domain_;
    Handle<ibv_mr, ibv_dereg_mr> region_;
    Handle<ibv_cq, ibv_destroy_cq> completions_;
    Handle<ibv_qp, ibv_destroy_qp> queues_;
};

// This is the test of Verbs=. It sends a message from the port to itself.
Fault test_verbs(const Tree& tree, const Port& port);

} // namespace ib_ready
