// /sys, or a folder that stands for it. Paths are relative to its root.
#pragma once

#include "sys/base/files.hpp"

#include <cstdint>

namespace ibready {

class Tree {
public:
    // Only a child process may block. The parent's reads return at once even if a tree has a FIFO.
    enum class Reads { may_block, never_block };

    // An empty `stand_in` means the real /sys.
    Tree(std::string stand_in, Reads reads);

    // A stand-in may be replaced as a whole, by a rename or a new link.
    void reopen();

    // Whether netlink, verbs and /run describe the same host as this tree.
    [[nodiscard]] bool is_live() const { return stand_in_.empty(); }
    [[nodiscard]] const std::string& stand_in() const { return stand_in_; }

    [[nodiscard]] FileText bytes(const std::string& path, size_t limit) const;
    // Without surrounding white space.
    [[nodiscard]] FileText read(const std::string& path) const;
    // Empty where the read fails.
    [[nodiscard]] std::string text(const std::string& path) const;
    [[nodiscard]] std::optional<uint64_t> number(const std::string& path) const;
    [[nodiscard]] Listing list(const std::string& path) const { return list_folder(path, root_.get()); }
    // The last part of a symbolic link's target, or nothing.
    [[nodiscard]] std::string link_name(const std::string& path) const;
    // An errno, or 0 if the caller may read it.
    [[nodiscard]] int access_error(const std::string& path) const;

private:
    std::string stand_in_;
    Fd root_;
    int flags_;
};

inline std::string device_folder(const std::string& device) {
    return "class/infiniband/" + device + "/";
}

inline std::string port_folder(const std::string& device, int port) {
    return device_folder(device) + "ports/" + std::to_string(port) + "/";
}

} // namespace ibready
