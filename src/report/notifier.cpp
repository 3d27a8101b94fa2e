#include "report/notifier.hpp"

#include "base/text.hpp"

#include <systemd/sd-daemon.h>

namespace ib_ready {

// Returns an errno.
static int notify(const std::string& message) { return std::max(-sd_notify(0, message.c_str()), 0); }

// A newline in the status would start a field of its own, such as READY=1.
static std::string status_field(const std::string& status) { return "STATUS=" + printable(status); }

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

} // namespace ib_ready
