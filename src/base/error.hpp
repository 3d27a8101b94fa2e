// This module defines the exceptions. A hardware problem is never thrown. It is returned as a Fault.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace ib_ready {

// The flags or settings are invalid. The message is one printable line, and the exit status is 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Thrown by the parser of a value. The message says what was expected, and the caller adds the file and line.
struct BadValue : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// ib-ready itself lacks a process, memory or a descriptor. The exit status is 3.
struct NoResources : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline std::string error_text(int error) { return std::generic_category().message(error); }

// A shortage on the host must not be mistaken for a missing file or a faulty adapter.
inline void throw_if_exhausted(int error) {
    if (error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOBUFS)
        throw NoResources(std::string("ib-ready is out of ") +
                          (error == EMFILE || error == ENFILE ? "file descriptors" : "memory"));
}

} // namespace ib_ready
