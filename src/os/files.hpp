// This module handles descriptors, small files and folders. Errors are returned as errno values, but a shortage throws
// NoResources.
#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <memory>
#include <unistd.h>

namespace ib_ready {

class Fd {
public:
    Fd() = default;
    explicit Fd(int number) : number_(number) {}

    Fd(Fd&& other) noexcept : number_(other.release()) {}
    Fd& operator=(Fd&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Fd() {
        if (number_ >= 0)
            ::close(number_);
    }

    [[nodiscard]] int get() const { return number_; }
    int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

template <auto Release> struct Releaser {
    template <typename Object> void operator()(Object* object) const { Release(object); }
};

template <typename Object, auto Release> using Handle = std::unique_ptr<Object, Releaser<Release>>;

struct FileText {
    std::string text;
    // An errno value. It is EFBIG if the file is larger than the limit.
    int error = 0;
};

struct Listing {
    // The names are in version order, so mlx5_2 comes before mlx5_10.
    std::vector<std::string> names;
    int error = 0;
};

FileText read_file(const std::string& path, size_t limit, int folder = AT_FDCWD, int flags = 0);
// Makes a single read(), which returns the whole of a sysfs value.
FileText read_value(const std::string& path, int folder, int flags);
// Use this for a path that a user gave. The text of a pipe is cached. A pipe that is silent for 2 s gives ETIMEDOUT.
FileText read_file_or_pipe(const std::string& path, size_t limit);
Listing list_folder(const std::string& path, int folder = AT_FDCWD);

// Writes PATH.XXXXXX.tmp and renames it, so that readers never see a partial file. Returns 0 or an errno.
int replace_file(const std::string& path, std::string_view text, mode_t mode = 0644);
int write_all(int descriptor, std::string_view text);

// Opens any of descriptors 0 to 2 that is closed. Otherwise a socket could take the number and receive our output.
void open_standard_descriptors();

} // namespace ib_ready
