#include "os/files.hpp"

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <poll.h>
#include <sys/stat.h>

namespace {

// `wait_readable` returns an errno.
template <typename Wait> FileText read_to_end(const Fd& file, size_t limit, Wait wait_readable) {
    FileText result{"", file ? 0 : errno};
    std::array<char, 4096> buffer; // NOLINT(*-member-init): read() fills it
    while (file && (result.error = result.text.size() > limit ? EFBIG : wait_readable()) == 0) {
        const ssize_t count = ::read(file.get(), buffer.data(), buffer.size());
        if (count <= 0) {
            result.error = count < 0 ? errno : 0;
            break;
        }
        result.text.append(buffer.data(), static_cast<size_t>(count));
    }
    throw_if_exhausted(result.error);
    return result;
}

} // namespace

FileText read_file(const std::string& path, size_t limit, int folder, int flags) {
    return read_to_end(Fd(openat(folder, path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | flags)), limit,
                       [] { return 0; });
}

FileText read_file_or_pipe(const std::string& path, size_t limit) {
    constexpr int patience_ms = 2000;
    const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
    return read_to_end(file, limit, [&] {
        pollfd readable{file.get(), POLLIN, 0};
        return poll(&readable, 1, patience_ms) > 0 ? 0 : ETIMEDOUT;
    });
}

Listing list_folder(const std::string& path, int folder) {
    Fd opened(openat(folder, path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    const Handle<DIR, closedir> stream(opened ? fdopendir(opened.get()) : nullptr);
    if (!stream) {
        throw_if_exhausted(errno);
        return {{}, errno};
    }
    opened.release();
    Listing listing;
    errno = 0;
    while (const dirent* entry = readdir(stream.get())) {
        if (const std::string_view name = entry->d_name; name != "." && name != "..")
            listing.names.emplace_back(name);
        errno = 0;
    }
    listing.error = errno;
    std::ranges::sort(listing.names, natural_less);
    return listing;
}

int write_all(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const ssize_t count = ::write(descriptor, text.data(), text.size());
        if (count < 0)
            return errno;
        text.remove_prefix(static_cast<size_t>(count));
    }
    return 0;
}

void open_standard_descriptors() {
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(standard, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            open("/", O_RDONLY);
}

int replace_file(const std::string& path, std::string_view text) {
    // The suffix keeps node_exporter, which reads *.prom, away from the unfinished file.
    std::string temporary = path + ".XXXXXX.tmp";
    Fd file(mkostemps(temporary.data(), 4, O_CLOEXEC));
    if (!file)
        return errno;
    int error = write_all(file.get(), text);
    if (error == 0 && (fchmod(file.get(), 0644) < 0 || ::close(file.release()) < 0 ||
                       std::rename(temporary.c_str(), path.c_str()) < 0))
        error = errno;
    if (error != 0)
        unlink(temporary.c_str());
    return error;
}

Tree::Tree(std::string sysfs_root, Reads reads)
    : sysfs_root_(std::move(sysfs_root)), flags_(reads == Reads::never_block ? O_NONBLOCK : 0) {
    reopen();
}

void Tree::reopen() {
    if (root_ && is_live())
        return;
    root_ = {};
    root_ = Fd(open(is_live() ? "/sys" : sysfs_root_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    throw_if_exhausted(root_ ? 0 : errno);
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
    throw_if_exhausted(length < 0 ? errno : 0);
    const std::vector<std::string> parts = split({buffer.data(), length < 0 ? 0 : static_cast<size_t>(length)}, "/");
    return parts.empty() ? "" : parts.back();
}

int Tree::access_error(const std::string& path) const {
    return faccessat(root_.get(), path.c_str(), R_OK, 0) < 0 ? errno : 0;
}

std::string Tree::inode(const std::string& path) const {
    struct stat status {};
    return fstatat(root_.get(), path.c_str(), &status, 0) == 0 ? std::to_string(status.st_ino) : "";
}
