#include "os/files.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <poll.h>
#include <sys/stat.h>

namespace ib_ready {

namespace {

enum class FileKind { file, sysfs_value, pipe };

FileText read_text(const Fd& file, size_t limit, FileKind kind) {
    constexpr int pipe_timeout_ms = 2000;
    FileText result{"", file ? 0 : errno};
    std::array<char, 8192> buffer; // NOLINT(*-member-init): read() fills it
    for (bool more = result.error == 0; more;) {
        pollfd readable{file.get(), POLLIN, 0};
        if (kind == FileKind::pipe && poll(&readable, 1, pipe_timeout_ms) <= 0)
            return {"", ETIMEDOUT};
        const ssize_t count = ::read(file.get(), buffer.data(), buffer.size());
        result.error = count < 0 ? errno : 0;
        result.text.append(buffer.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
        result.error = result.text.size() > limit ? EFBIG : result.error;
        more = count > 0 && result.error == 0 && kind != FileKind::sysfs_value;
    }
    throw_if_exhausted(result.error);
    return result;
}

Fd open_to_read(int folder, const std::string& path, int flags) {
    return Fd(openat(folder, path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | flags));
}

} // namespace

FileText read_file(const std::string& path, size_t limit, int folder, int flags) {
    return read_text(open_to_read(folder, path, flags), limit, FileKind::file);
}

FileText read_value(const std::string& path, int folder, int flags) {
    constexpr size_t page = 4096;
    return read_text(open_to_read(folder, path, flags), page, FileKind::sysfs_value);
}

FileText read_file_or_pipe(const std::string& path, size_t limit) {
    // The text is cached because a pipe would read as empty the second time.
    static std::map<std::string, FileText> pipes;
    const auto read = [&] { return read_text(open_to_read(AT_FDCWD, path, O_NONBLOCK), limit, FileKind::pipe); };
    if (struct stat file{}; stat(path.c_str(), &file) < 0 || S_ISREG(file.st_mode) || S_ISDIR(file.st_mode))
        return read();
    return pipes.contains(path) ? pipes.at(path) : pipes[path] = read();
}

Listing list_folder(const std::string& path, int folder) {
    dirent** entries = nullptr;
    const int count = scandirat(folder, path.c_str(), &entries, nullptr, versionsort);
    Listing listing{{}, count < 0 ? errno : 0};
    throw_if_exhausted(listing.error);
    const Handle<dirent*, std::free> owner(entries);
    for (int i = 0; i < count; ++i) {
        const Handle<dirent, std::free> entry(entries[i]);
        if (const std::string_view name = entry->d_name; name != "." && name != "..")
            listing.names.emplace_back(name);
    }
    return listing;
}

int write_all(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const ssize_t count = ::write(descriptor, text.data(), text.size());
        // The inherited descriptor may be a non-blocking pipe.
        pollfd writable{descriptor, POLLOUT, 0};
        if (count < 0 && (errno != EAGAIN || poll(&writable, 1, -1) < 0))
            return errno;
        text.remove_prefix(static_cast<size_t>(std::max<ssize_t>(count, 0)));
    }
    return 0;
}

void open_standard_descriptors() {
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(standard, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            open("/", O_RDONLY);
}

int replace_file(const std::string& path, std::string_view text, mode_t mode) {
    // node_exporter reads only *.prom, so this suffix hides the unfinished file from it.
    std::string temporary = path + ".XXXXXX.tmp";
    Fd file(mkostemps(temporary.data(), 4, O_CLOEXEC));
    if (!file)
        return errno;
    int error = write_all(file.get(), text);
    if (error == 0 && (fchmod(file.get(), mode) < 0 || ::close(file.release()) < 0 ||
                       std::rename(temporary.c_str(), path.c_str()) < 0))
        error = errno;
    if (error != 0)
        unlink(temporary.c_str());
    return error;
}

} // namespace ib_ready
