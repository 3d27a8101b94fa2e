#include "report/sink.hpp"

#include "os/loop.hpp"

#include <csignal>
#include <sys/time.h>

namespace ib_ready {

constexpr Duration write_timeout = 100ms;
constexpr Duration pause_after_timeout = 1s;

// libsystemd's sockets block and take no timeout, so a signal without SA_RESTART ends the call. 0 disarms the timer.
static void interrupt_every(Duration period) {
    struct sigaction action {};
    action.sa_handler = [](int) {};
    sigaction(SIGALRM, &action, nullptr);
    unblock_signal(SIGALRM);
    const timeval interval{0, static_cast<suseconds_t>(period.count())};
    const itimerval timer{interval, interval};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

int Sink::try_write(const std::function<int()>& write) {
    if (time_since_start() < blocked_until_)
        return EINTR;
    interrupt_every(write_timeout);
    const int error = write();
    interrupt_every(0s);
    if (error == EINTR)
        blocked_until_ = time_since_start() + pause_after_timeout;
    return error;
}

} // namespace ib_ready
