// This module sends messages to systemd's notify socket. Only READY=1 waits for a slow reader.
#pragma once

#include "report/sink.hpp"

namespace ib_ready {

// If there is no notify socket, nothing is sent.
class Notifier {
public:
    // Returns an errno.
    int ready(const std::string& status);
    // An unchanged status is not sent again.
    void status(const std::string& status);
    void reloading();

private:
    Sink sink_;
    std::string status_;
};

} // namespace ib_ready
