#include "os/claims.hpp"

#include <csignal>

namespace ib_ready {

// Each name has a range with one byte for each PID, so that every holder can be found.
constexpr off_t most_processes = off_t{1} << 22U;

static off_t first_byte(const std::string& name) {
    return static_cast<off_t>(std::hash<std::string>()(name) % (uint64_t{1} << 40U)) * most_processes;
}

static bool holder_counts(pid_t pid, bool only_if_killed) {
    const std::vector<std::string> words =
        split(read_file(format_text("/proc/{}/status", pid), 65536).text, whitespace);
    // Search from the end, because the process name comes first and may contain any text.
    const auto value = [&](std::string_view key, int base) {
        const auto found = std::find(words.rbegin(), words.rend(), key);
        return found == words.rend() || found == words.rbegin() ? std::nullopt : parse_digits(*std::prev(found), base);
    };
    const bool killed = (value("ShdPnd:", 16).value_or(0) & (1U << (SIGKILL - 1U))) != 0;
    return (value("Uid:", 10) == 0U || value("Uid:", 10) == getuid()) && (killed || !only_if_killed);
}

void Claims::lock(const std::string& name, short type) const {
    struct flock byte {
        type, SEEK_SET, first_byte(name) + pid_, 1, 0
    };
    fcntl(sys_.get(), F_SETLK, &byte);
}

void Claims::take_after_killed_holders(const std::string& name) const {
    while (!holders(name, true).empty())
        usleep(50'000);
    take(name);
}

// The kernel reports only one holder in a range, so the search continues on both sides of that holder.
std::vector<pid_t> Claims::holders(const std::string& name, bool only_if_killed) const {
    std::vector<pid_t> found;
    constexpr size_t most_ranges = 64;
    std::vector<std::pair<off_t, off_t>> ranges{{first_byte(name), first_byte(name) + most_processes}};
    for (size_t i = 0; i < std::min(ranges.size(), most_ranges); ++i) {
        const auto [from, to] = ranges[i];
        struct flock held {
            F_WRLCK, SEEK_SET, from, to - from, 0
        };
        if (from >= to || fcntl(sys_.get(), F_GETLK, &held) < 0 || held.l_type == F_UNLCK || held.l_len != 1)
            continue;
        if (holder_counts(held.l_pid, only_if_killed))
            found.push_back(held.l_pid);
        append(ranges, {{from, held.l_start}, {held.l_start + 1, to}});
    }
    return found;
}

} // namespace ib_ready
