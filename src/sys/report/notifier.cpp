#include "sys/report/notifier.hpp"

#include "core/text.hpp"

#include <systemd/sd-daemon.h>

namespace ibready {
namespace {

std::function<int()> notification(const std::string& message) {
    return [message] { return std::max(-sd_notify(0, message.c_str()), 0); };
}

// A newline in it would start a field of its own, such as READY=1.
std::string status_field(const std::string& status) {
    return "STATUS=" + printable(status);
}

} // namespace

int Notifier::ready(const std::string& status) {
    status_ = status;
    return sink_.attempt(notification("READY=1\n" + status_field(status)));
}

void Notifier::status(const std::string& status) {
    if (status != status_ && sink_.offer(notification(status_field(status))) == 0)
        status_ = status;
}

void Notifier::reloading() {
    sink_.offer(notification("RELOADING=1"));
}

} // namespace ibready
