// Messages to the service manager. Without a notify socket they do nothing.
#pragma once

#include "sys/report/sink.hpp"

#include <string>

namespace ibready {

class Notifier {
public:
    // Returns an errno; EINTR means that the socket is full.
    int ready(const std::string& status);
    // Only sent when it differs from the last one.
    void status(const std::string& status);
    void reloading();

private:
    Sink sink_;
    std::string status_;
};

} // namespace ibready
