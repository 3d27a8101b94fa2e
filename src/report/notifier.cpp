#include "os/loop.hpp"
#include "report/logger.hpp"

#include <csignal>
#include <sys/time.h>
#include <systemd/sd-daemon.h>

constexpr Duration patience = 100ms;

// libsystemd's sockets block and take no timeout, so a signal without SA_RESTART ends the call.
static void interrupt_every(Duration period) {
    [[maybe_unused]] static const int installed = [] {
        struct sigaction action {};
        action.sa_handler = [](int) {};
        unblock_signal(SIGALRM);
        return sigaction(SIGALRM, &action, nullptr);
    }();
    const timeval interval{0, static_cast<suseconds_t>(period.count())};
    const itimerval timer{interval, interval};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

static std::function<int()> notification(const std::string& message) {
    return [message] { return std::max(-sd_notify(0, message.c_str()), 0); };
}

// A newline in it would start a field of its own, such as READY=1.
static std::string status_field(const std::string& status) { return "STATUS=" + printable(status); }

int Sink::offer(const std::function<int()>& write) {
    if (now() < blocked_until_)
        return EINTR;
    interrupt_every(patience);
    const int error = write();
    interrupt_every(0s);
    if (error == EINTR)
        blocked_until_ = now() + 10 * patience;
    return error;
}

int Notifier::ready(const std::string& status) {
    status_ = status;
    return notification("READY=1\n" + status_field(status))();
}

void Notifier::status(const std::string& status) {
    if (status != status_ && sink_.offer(notification(status_field(status))) == 0)
        status_ = status;
}

void Notifier::reloading() { sink_.offer(notification("RELOADING=1")); }
