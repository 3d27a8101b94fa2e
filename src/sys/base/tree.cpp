#include "sys/base/tree.hpp"

#include "core/text.hpp"

#include <array>
#include <climits>

namespace ibready {

Tree::Tree(std::string stand_in, Reads reads)
    : stand_in_(std::move(stand_in)), flags_(reads == Reads::never_block ? O_NONBLOCK : 0) {
    reopen();
}

void Tree::reopen() {
    if (!root_ || !is_live())
        root_ = Fd(open(is_live() ? "/sys" : stand_in_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
}

FileText Tree::bytes(const std::string& path, size_t limit) const {
    return read_file(path, limit, root_.get(), flags_);
}

FileText Tree::read(const std::string& path) const {
    constexpr size_t page = 4096;
    FileText file = bytes(path, page);
    file.text = file.error == 0 ? std::string(trim(file.text)) : "";
    return file;
}

std::string Tree::text(const std::string& path) const {
    return read(path).text;
}

std::optional<uint64_t> Tree::number(const std::string& path) const {
    return parse_number(text(path));
}

std::string Tree::link_name(const std::string& path) const {
    std::array<char, PATH_MAX> buffer; // NOLINT(*-member-init): readlinkat() fills it
    const ssize_t length = readlinkat(root_.get(), path.c_str(), buffer.data(), buffer.size());
    const std::vector<std::string> parts = split({buffer.data(), length < 0 ? 0 : static_cast<size_t>(length)}, "/");
    return parts.empty() ? "" : parts.back();
}

int Tree::access_error(const std::string& path) const {
    return faccessat(root_.get(), path.c_str(), R_OK, 0) < 0 ? errno : 0;
}

} // namespace ibready
