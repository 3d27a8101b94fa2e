#include "os/child.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

namespace ib_ready {

constexpr int child_socket = 3;

static void close_from(int first) {
#ifdef SYS_close_range
    if (syscall(SYS_close_range, first, ~0U, 0) == 0)
        return;
#endif
    constexpr int usual_descriptor_limit = 1024;
    for (int descriptor = first; descriptor < usual_descriptor_limit; ++descriptor)
        ::close(descriptor);
}

[[noreturn]] static void run_child(const Child::Body& body, int socket, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent || dup2(socket, child_socket) < 0)
        _exit(EXIT_FAILURE);
    close_from(child_socket + 1);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        ::close(standard);
    open_standard_descriptors();
    const Channel channel{Fd(child_socket)};
    try {
        body(channel);
    } catch (...) {
        _exit(EXIT_FAILURE);
    }
    // _exit() is not used, because a preloaded library such as ibsim's disconnects in an exit handler.
    std::exit(EXIT_SUCCESS);
}

bool Channel::send(const std::string& message) const {
    return ::send(socket_.get(), message.data(), message.size(), MSG_NOSIGNAL) >= 0;
}

std::optional<std::string> Channel::receive() const {
    // This is larger than any message that fits a socket's usual send buffer. Unused pages cost no memory.
    static std::array<char, size_t{1} << 18U> buffer;
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), MSG_TRUNC);
    if (size <= 0 || size > std::ssize(buffer))
        return std::nullopt;
    return std::string(buffer.data(), static_cast<size_t>(size));
}

Child::Child(Loop& loop, const Body& body, OnMessage on_message) : on_message_(std::move(on_message)) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) < 0)
        throw NoResources("ib-ready cannot connect to a new process: " + error_text(errno));
    channel_.emplace(Fd(ends[0]));
    const Fd theirs(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);

    // Let the kernel reap the children, because waiting for a stuck child would block.
    std::signal(SIGCHLD, SIG_IGN); // NOLINT(cert-err33-c): cannot fail for this signal
    const pid_t parent = getpid();
    pid_ = fork();
    if (pid_ < 0)
        throw NoResources("ib-ready cannot start a process: " + error_text(errno));
    if (pid_ == 0)
        run_child(body, theirs.get(), parent);

    readable_.emplace(loop, ends[0], [this] {
        const std::optional<std::string> message = channel_->receive();
        const OnMessage callback = on_message_;
        if (!message) {
            pid_ = -1;
            readable_.reset();
        }
        callback(message);
    });
}

Child::~Child() {
    // While the socket is open, the child is alive, so its PID cannot belong to another process.
    pollfd hangup{channel_->descriptor(), 0, 0};
    if (pid_ > 0 && poll(&hangup, 1, 0) == 0)
        kill(pid_, SIGKILL);
}

Duration Child::starvation() try {
    const std::string stat = read_file(format_text("/proc/{}/stat", pid_), 4096).text;
    // The state is the first field after the name. The user time and the system time are the 12th and 13th.
    const std::vector<std::string> fields = split(stat.substr(stat.rfind(')') + 1), " ");
    const bool is_asleep = fields.size() < 13 || fields[0] == "S" || fields[0] == "D";
    const std::string used = is_asleep ? "" : fields[11] + " " + fields[12];
    if (std::exchange(processor_time_, used) != used || is_asleep)
        served_at_ = time_since_start();
    return time_since_start() - served_at_;
} catch (const NoResources&) {
    return 0s;
}

} // namespace ib_ready
