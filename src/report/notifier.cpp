#include "os/loop.hpp"
#include "report/logger.hpp"

#include <csignal>
#include <sys/time.h>
#include <systemd/sd-daemon.h>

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

// Returns an errno.
static int notify(const std::string& message) { return std::max(-sd_notify(0, message.c_str()), 0); }

// A newline in the status would start a field of its own, such as READY=1.
static std::string status_field(const std::string& status) { return "STATUS=" + printable(status); }

int Sink::try_write(const std::function<int()>& write) {
    if (now() < blocked_until_)
        return EINTR;
    interrupt_every(write_timeout);
    const int error = write();
    interrupt_every(0s);
    if (error == EINTR)
        blocked_until_ = now() + pause_after_timeout;
    return error;
}

int Notifier::ready(const std::string& status) {
    status_ = status;
    return notify("READY=1\n" + status_field(status));
}

void Notifier::status(const std::string& status) {
    if (status != status_ && sink_.try_write([&] { return notify(status_field(status)); }) == 0)
        status_ = status;
}

void Notifier::reloading() {
    sink_.try_write([] { return notify("RELOADING=1"); });
}
