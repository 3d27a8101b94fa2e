#include "os/tree.hpp"

#include <array>
#include <climits>
#include <cstdlib>
#include <sys/stat.h>

namespace ib_ready {

Tree::Tree(std::string sysfs_root, Blocking blocking)
    : sysfs_root_(std::move(sysfs_root)), flags_(blocking == Blocking::never ? O_NONBLOCK : 0) {
    reopen();
    // An incomplete dump must not be mistaken for a plain sysfs tree.
    const auto has = [&](const char* part) { return access_error(part) == 0; };
    is_dump_ = !is_live() && (has(dump::records) || (has(dump::status) && has(dump::settings)));
}

void Tree::reopen() {
    if (root_ && is_live())
        return;
    root_ = {};
    root_ = Fd(open(root().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    throw_if_exhausted(root_ ? 0 : errno);
}

void Tree::log_to(const std::string& path) { log_ = Fd(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)); }

void Tree::log(Access::Kind kind, const std::string& path, std::string_view text, int error) const {
    if (!log_)
        return;
    if (const int failure = write_all(log_->get(), wire::pack(Access{kind, path, std::string(text), error}));
        failure != 0)
        throw NoResources("cannot write the dump: " + error_text(failure));
}

template <typename ReadFunction> FileText Tree::logged_read(const std::string& path, ReadFunction read_function) const {
    log(Access::Kind::began_read, path);
    FileText file = read_function();
    while (is_dump_ && file.text.starts_with(dump::stuck) && flags_ != O_NONBLOCK)
        pause();
    if (is_dump_ && file.text.starts_with(dump::failed)) {
        const std::string rest = file.text.substr(dump::failed.size());
        file = {"", static_cast<int>(parse_digits(rest.substr(0, rest.find(' '))).value_or(EIO))};
    }
    log(Access::Kind::ended_read, path, file.text, file.error);
    return file;
}

FileText Tree::bytes(const std::string& path, size_t limit) const {
    return logged_read(path, [&] { return read_file(path, limit, root_.get(), flags_); });
}

FileText Tree::read(const std::string& path) const {
    FileText file = logged_read(path, [&] { return read_value(path, root_.get(), flags_); });
    file.text = file.error == 0 ? std::string(trim(file.text)) : "";
    return file;
}

std::string Tree::text(const std::string& path) const { return read(path).text; }

std::optional<uint64_t> Tree::number(const std::string& path) const { return parse_number(text(path)); }

// A dump stores a folder that could not be listed as a file that holds the error.
Listing Tree::list(const std::string& path) const {
    Listing listing = list_folder(path, root_.get());
    if (is_dump_ && listing.error == ENOTDIR)
        listing.error = read(path).error;
    log(listing.error == 0 ? Access::Kind::looked_up : Access::Kind::ended_read, path, "", listing.error);
    return listing;
}

std::string Tree::link_name(const std::string& path) const {
    log(Access::Kind::looked_up, path);
    std::array<char, PATH_MAX> buffer; // NOLINT(*-member-init): readlinkat() fills it
    const ssize_t length = readlinkat(root_.get(), path.c_str(), buffer.data(), buffer.size());
    throw_if_exhausted(length < 0 ? errno : 0);
    std::string_view target(buffer.data(), length < 0 ? 0 : static_cast<size_t>(length));
    target = target.substr(0, target.find_last_not_of('/') + 1);
    return std::string(target.substr(target.rfind('/') + 1));
}

std::vector<std::string> Tree::ancestors(const std::string& path) const {
    log(Access::Kind::looked_up, path);
    const Handle<char, std::free> real(realpath((root() + "/" + path).c_str(), nullptr));
    throw_if_exhausted(real ? 0 : errno);
    const std::vector<std::string> names = split(real ? real.get() : "", "/");
    return {names.rbegin() + (names.empty() ? 0 : 1), names.rend()};
}

int Tree::access_error(const std::string& path) const {
    log(Access::Kind::looked_up, path);
    return faccessat(root_.get(), path.c_str(), R_OK, 0) < 0 ? errno : 0;
}

// Copying changes inode numbers, so a dump stores the number in a file called "inode".
std::string Tree::inode(const std::string& path) const {
    if (is_dump_)
        return text(path + "inode");
    struct stat status {};
    std::string number = fstatat(root_.get(), path.c_str(), &status, 0) == 0 ? std::to_string(status.st_ino) : "";
    log(Access::Kind::ended_read, path + "inode", number);
    return number;
}

} // namespace ib_ready
