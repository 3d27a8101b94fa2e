// Small files and folders, with errors as values.
#pragma once

#include "sys/base/fd.hpp"

#include <fcntl.h>
#include <optional>
#include <vector>

namespace ibready {

struct FileText {
    std::string text;
    // An errno; EFBIG beyond the limit.
    int error = 0;
};

struct Listing {
    // In natural order.
    std::vector<std::string> names;
    int error = 0;
};

FileText read_file(const std::string& path, size_t limit, int folder = AT_FDCWD, int flags = 0);
// For a path that a user gave. A pipe that stays silent for a few seconds gives ETIMEDOUT.
FileText read_file_or_pipe(const std::string& path, size_t limit);
Listing list_folder(const std::string& path, int folder = AT_FDCWD);

// Readers see the old text or the new one, and everyone may read it. Returns an errno.
int replace_file(const std::string& path, std::string_view text);
int write_all(int descriptor, std::string_view text);

// Fills those that are closed, or a socket would take the number and get what is meant for a stream.
void open_standard_descriptors();

} // namespace ibready
