// What is thrown. Trouble with the hardware is not: that is a Fault.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <system_error>

// Bad flags or settings: exit status 2. The message is one printable line.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A value parser's complaint. The message says what was expected; the caller knows where.
struct BadValue : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// ib-ready itself lacks a process, memory or a descriptor: exit status 3.
struct NoResources : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline std::string error_text(int error) { return std::generic_category().message(error); }

// For errors that say nothing about what was to be read, and must not be taken for its absence or its fault.
inline void throw_if_exhausted(int error) {
    if (error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOBUFS)
        throw NoResources(std::string("ib-ready is out of ") +
                          (error == EMFILE || error == ENFILE ? "file descriptors" : "memory"));
}
