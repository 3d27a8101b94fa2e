#pragma once

#include <stdexcept>

namespace ibready {

// Bad flags or settings: exit status 2. The message is one printable line.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A value parser's complaint. The message says what was expected; the caller knows where.
struct BadValue : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace ibready
