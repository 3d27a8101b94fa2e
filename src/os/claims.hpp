// This module lets the ib-ready processes of a host see what the others are doing.
#pragma once

#include "os/files.hpp"

namespace ib_ready {

// Marks by which the ib-ready processes of a host know what the others are doing. Each is a lock on one byte
// of /sys, which needs no file and no privilege, and ends with its process.
class Claims {
public:
    void take(const std::string& name) const { lock(name, F_RDLCK); }
    // A holder that was killed, and is still there, is stuck in the very work that the name stands for. This waits for
    // such holders in a sleep that a kill does end, so stuck processes do not pile up.
    void take_after_killed_holders(const std::string& name) const;
    void release(const std::string& name) const { lock(name, F_UNLCK); }
    // The other holders that belong to root or to this user. Other users' do not count, since anyone may lock /sys.
    [[nodiscard]] std::vector<pid_t> holders(const std::string& name, bool only_if_killed = false) const;

private:
    void lock(const std::string& name, short type) const;

    pid_t pid_ = getpid();
    Fd sys_{open("/sys", O_RDONLY | O_CLOEXEC)};
};

} // namespace ib_ready
