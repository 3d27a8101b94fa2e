// This module reads sysfs. For --dump it logs every access. When it reads a dump, it reproduces the reads that failed
// or hung.
#pragma once

#include "base/wire.hpp"
#include "os/files.hpp"

#include <array>

namespace ib_ready {

// The files that a dump has beside its copy of sysfs.
namespace dump {
inline constexpr const char *settings = "ib-ready.conf", *status = "status.json", *records = "ib-ready/",
                            *host = "ib-ready/host", *judgements = "ib-ready/judgements";
// The ports that have worked. Versions 1 and 2 of the format lack it.
inline constexpr const char* worked = "ib-ready/worked";
// Lists the files and links. Version 1 of the format lacks it.
inline constexpr const char* contents = "ib-ready/contents";
// The files of /run/ib-ready that are copied into `records`.
inline constexpr std::array copied_records{"seen", "vpd", "links"};
// These logs exist only while the dump is being made.
inline constexpr const char *verdict_log = "ib-ready/verdict.log", *details_log = "ib-ready/details.log";
// What a dumped file holds in place of a value.
inline constexpr std::string_view failed = "ib-ready: this read failed with errno ",
                                  stuck = "ib-ready: this read did not return";
} // namespace dump

// One entry of a tree's log.
struct Access {
    enum class Kind { looked_up, began_read, ended_read };
    Kind kind = Kind::looked_up;
    std::string path;
    std::string text;
    int error = 0;
};
IB_WIRE_FIELDS(Access, kind, path, text, error)

// A tree is /sys, or the folder of --sysfs-root. All paths are relative to it.
class Tree {
public:
    // Only a child process may block. The parent's reads return at once, even from a FIFO under --sysfs-root.
    enum class Blocking { allowed, never };

    // An empty `sysfs_root` means the real /sys.
    Tree(std::string sysfs_root, Blocking blocking);

    // Opens the root again, since a --sysfs-root folder may have been replaced by a rename or a new link.
    void reopen();
    // Appends each later access to the file at `path`. An access that cannot be logged throws NoResources.
    void log_to(const std::string& path);

    // Whether netlink, verbs and /run describe the same host as this tree.
    [[nodiscard]] bool is_live() const { return sysfs_root_.empty(); }
    [[nodiscard]] bool is_dump() const { return is_dump_; }
    [[nodiscard]] const std::string& sysfs_root() const { return sysfs_root_; }
    [[nodiscard]] std::string root() const { return is_live() ? "/sys" : sysfs_root_; }

    [[nodiscard]] FileText bytes(const std::string& path, size_t limit) const;
    // One sysfs value, without surrounding white space.
    [[nodiscard]] FileText read(const std::string& path) const;
    // Like read(), but returns "" on failure.
    [[nodiscard]] std::string text(const std::string& path) const;
    [[nodiscard]] std::optional<uint64_t> number(const std::string& path) const;
    [[nodiscard]] Listing list(const std::string& path) const;
    // The last component of a symbolic link's target, or "".
    [[nodiscard]] std::string link_name(const std::string& path) const;
    // The names of the folders above `path` once links are resolved, the nearest first.
    [[nodiscard]] std::vector<std::string> ancestors(const std::string& path) const;
    // A folder's inode number, or "" if it is absent. sysfs gives a folder a new number each time it is created.
    [[nodiscard]] std::string inode(const std::string& path) const;
    // Returns 0 if the caller may read `path`, or else an errno.
    [[nodiscard]] int access_error(const std::string& path) const;

private:
    void log(Access::Kind kind, const std::string& path, std::string_view text = "", int error = 0) const;
    template <typename ReadFunction> FileText logged_read(const std::string& path, ReadFunction read_function) const;

    std::string sysfs_root_;
    Fd root_;
    int flags_;
    bool is_dump_ = false;
    std::optional<Fd> log_;
};

inline std::string device_folder(const std::string& device) { return "class/infiniband/" + device + "/"; }

inline std::string port_folder(const std::string& device, int port) {
    return device_folder(device) + "ports/" + std::to_string(port) + "/";
}

} // namespace ib_ready
