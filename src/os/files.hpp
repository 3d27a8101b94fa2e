// Descriptors, small files and folders. Errors are values, but a lack of resources throws NoResources.
#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <memory>
#include <unistd.h>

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
    // An errno; EFBIG beyond the limit.
    int error = 0;
};

struct Listing {
    // With numbers by value: mlx5_2 comes before mlx5_10.
    std::vector<std::string> names;
    int error = 0;
};

FileText read_file(const std::string& path, size_t limit, int folder = AT_FDCWD, int flags = 0);
// For a path that a user gave. A pipe that stays silent for a few seconds gives ETIMEDOUT.
FileText read_file_or_pipe(const std::string& path, size_t limit);
Listing list_folder(const std::string& path, int folder = AT_FDCWD);

// Through PATH.XXXXXX.tmp, so that readers see the old text or the new one. Everyone may read it. Returns an errno.
int replace_file(const std::string& path, std::string_view text);
int write_all(int descriptor, std::string_view text);

// Fills those that are closed, or a socket would take the number and get what is meant for a stream.
void open_standard_descriptors();

// /sys, or the folder of --sysfs-root. Paths are relative to it.
class Tree {
public:
    // Only a child process may block. The parent's reads return at once even if a tree has a FIFO.
    enum class Reads { may_block, never_block };

    // An empty `sysfs_root` means the real /sys.
    Tree(std::string sysfs_root, Reads reads);

    // The folder may be replaced as a whole, by a rename or a new link.
    void reopen();

    // Whether netlink, verbs and /run describe the same host as this tree.
    [[nodiscard]] bool is_live() const { return sysfs_root_.empty(); }
    [[nodiscard]] const std::string& sysfs_root() const { return sysfs_root_; }
    [[nodiscard]] std::string root() const { return is_live() ? "/sys" : sysfs_root_; }

    [[nodiscard]] FileText bytes(const std::string& path, size_t limit) const;
    // Without surrounding white space.
    [[nodiscard]] FileText read(const std::string& path) const;
    // Empty where the read fails.
    [[nodiscard]] std::string text(const std::string& path) const;
    [[nodiscard]] std::optional<uint64_t> number(const std::string& path) const;
    [[nodiscard]] Listing list(const std::string& path) const { return list_folder(path, root_.get()); }
    // The last part of a symbolic link's target, or nothing.
    [[nodiscard]] std::string link_name(const std::string& path) const;
    // The names of the folders that it really lies in, with links resolved. The nearest comes first.
    [[nodiscard]] std::vector<std::string> ancestors(const std::string& path) const;
    // Empty if it is not there. sysfs gives a new one to a folder that is made anew.
    [[nodiscard]] std::string inode(const std::string& path) const;
    // An errno, or 0 if the caller may read it.
    [[nodiscard]] int access_error(const std::string& path) const;

private:
    std::string sysfs_root_;
    Fd root_;
    int flags_;
};

inline std::string device_folder(const std::string& device) { return "class/infiniband/" + device + "/"; }

inline std::string port_folder(const std::string& device, int port) {
    return device_folder(device) + "ports/" + std::to_string(port) + "/";
}
