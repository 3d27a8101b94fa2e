// This module lets the ib-ready processes of a host see what the others are doing.
#pragma once

#include "os/files.hpp"

namespace ib_ready {

// A claim is a named mark that other processes can see. It is a lock on one byte of /sys, so it needs no file and no
// privilege, and it ends with its process.
class Claims {
public:
    void take(const std::string& name) const { lock(name, F_RDLCK); }
    // A holder that still exists after it was killed is stuck in the claimed work. This waits until such holders are
    // gone. The wait can be killed, so stuck processes do not pile up.
    void take_after_killed_holders(const std::string& name) const;
    void release(const std::string& name) const { lock(name, F_UNLCK); }
    // Returns the other holders that run as root or as this user. Other users are ignored, because anyone can lock
    // /sys.
    [[nodiscard]] std::vector<pid_t> holders(const std::string& name, bool only_if_killed = false) const;

private:
    void lock(const std::string& name, short type) const;

    pid_t pid_ = getpid();
    Fd sys_{open("/sys", O_RDONLY | O_CLOEXEC)};
};

} // namespace ib_ready
