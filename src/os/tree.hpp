// Reads of sysfs. For --dump they can be logged, and a dump replays those that failed.
#pragma once

#include "base/wire.hpp"
#include "os/files.hpp"

// What a dump has beside its part of sysfs, and what its files hold in place of a value.
namespace dump {
inline constexpr const char *settings = "ib-ready.conf", *records = "ib-ready/", *host = "ib-ready/host",
                            *judgements = "ib-ready/judgements";
// Only while it is being made.
inline constexpr const char *verdict_log = "verdict.log", *details_log = "details.log";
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

// /sys, or the folder of --sysfs-root. Paths are relative to it.
class Tree {
public:
    // Only a child process may block. The parent's reads return at once even if a tree has a FIFO.
    enum class Reads { may_block, never_block };

    // An empty `sysfs_root` means the real /sys.
    Tree(std::string sysfs_root, Reads reads);

    // The folder may be replaced as a whole, by a rename or a new link.
    void reopen();
    // Appends each access to that file from now on. Throws NoResources if one cannot be.
    void log_to(const std::string& path);

    // Whether netlink, verbs and /run describe the same host as this tree.
    [[nodiscard]] bool is_live() const { return sysfs_root_.empty(); }
    [[nodiscard]] bool is_dump() const { return is_dump_; }
    [[nodiscard]] const std::string& sysfs_root() const { return sysfs_root_; }
    [[nodiscard]] std::string root() const { return is_live() ? "/sys" : sysfs_root_; }

    [[nodiscard]] FileText bytes(const std::string& path, size_t limit) const;
    // Without surrounding white space.
    [[nodiscard]] FileText read(const std::string& path) const;
    // Empty where the read fails.
    [[nodiscard]] std::string text(const std::string& path) const;
    [[nodiscard]] std::optional<uint64_t> number(const std::string& path) const;
    [[nodiscard]] Listing list(const std::string& path) const;
    // The last part of a symbolic link's target, or nothing.
    [[nodiscard]] std::string link_name(const std::string& path) const;
    // The names of the folders that it really lies in, with links resolved. The nearest comes first.
    [[nodiscard]] std::vector<std::string> ancestors(const std::string& path) const;
    // Empty if it is not there. sysfs gives a new one to a folder that is made anew.
    [[nodiscard]] std::string inode(const std::string& path) const;
    // An errno, or 0 if the caller may read it.
    [[nodiscard]] int access_error(const std::string& path) const;

private:
    void log(Access::Kind kind, const std::string& path, std::string_view text = "", int error = 0) const;
    template <typename Reader> FileText logged_read(const std::string& path, Reader reader) const;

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
