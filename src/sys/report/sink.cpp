#include "sys/report/sink.hpp"

#include "sys/base/loop.hpp"

#include <csignal>
#include <sys/time.h>

namespace ibready {
namespace {

constexpr Duration patience = 100ms;

// libsystemd's sockets block and take no timeout, so a signal without SA_RESTART ends the call.
void interrupt_every(Duration period) {
    static const bool installed = [] {
        struct sigaction action {};
        action.sa_handler = [](int) {};
        sigset_t alarm;
        sigemptyset(&alarm);
        sigaddset(&alarm, SIGALRM);
        return sigaction(SIGALRM, &action, nullptr) == 0 && sigprocmask(SIG_UNBLOCK, &alarm, nullptr) == 0;
    }();
    const timeval interval{0, static_cast<suseconds_t>(period.count())};
    const itimerval timer{interval, interval};
    if (installed)
        setitimer(ITIMER_REAL, &timer, nullptr);
}

} // namespace

int Sink::attempt(const std::function<int()>& write) {
    interrupt_every(patience);
    const int error = write();
    interrupt_every(0s);
    if (error == EINTR)
        blocked_until_ = now() + 10 * patience;
    return error;
}

int Sink::offer(const std::function<int()>& write) {
    return now() < blocked_until_ ? EINTR : attempt(write);
}

} // namespace ibready
