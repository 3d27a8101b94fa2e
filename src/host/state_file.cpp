#include "host/state_file.hpp"

#include "os/claims.hpp"
#include "os/run_in_child.hpp"

namespace ib_ready {

static std::string state_path() { return format_text("{}worked", state_folder); }

std::string state_device() {
    constexpr size_t largest = size_t{1} << 24U;
    std::string device;
    for (const std::string& line : split(read_file("/proc/self/mountinfo", largest).text, "\n")) {
        const std::vector<std::string> words = split(line, " ");
        if (words.size() > 4 && (words[4] == "/" || std::string_view(state_folder).starts_with(words[4] + "/")))
            device = words[2];
    }
    return device;
}

static FileText access_in_child(Duration limit, const std::function<FileText()>& access) {
    FileText result{"", ETIMEDOUT};
    const auto work = [&](const Channel& channel) {
        // A child that is stuck on a dead disk survives SIGKILL. The claim keeps such children from piling up.
        const Claims claims;
        claims.take_after_killed_holders(state_folder);
        const FileText file = access();
        channel.send(wire::pack(std::pair(file.text, file.error)));
    };
    Loop loop;
    run_in_child(loop, time_since_start() + limit, work, [&](const std::string& message) {
        std::tie(result.text, result.error) = wire::unpack<std::pair<std::string, int>>(message);
        loop.stop();
    });
    return result;
}

// The event loop stops during the access. This limit is below `starved_after`, so that the pause is not mistaken for a
// lack of processor time.
constexpr Duration usual_limit = 700ms;

FileText read_state_file() {
    return access_in_child(usual_limit, [] {
        constexpr size_t largest = size_t{1} << 17U;
        const FileText file = read_file(state_path(), largest);
        const bool is_no_record = file.error == EFBIG || (file.error == ENOENT && access(state_folder, F_OK) == 0);
        return is_no_record ? FileText{} : file;
    });
}

int write_state_file(const std::string& text) {
    return access_in_child(usual_limit, [&] { return FileText{"", replace_file(state_path(), text)}; }).error;
}

int remove_state_file() {
    const auto remove = [] {
        // A read-only file system refuses even to remove a file that is not there.
        const bool is_gone =
            (access(state_path().c_str(), F_OK) < 0 && errno == ENOENT) || unlink(state_path().c_str()) == 0;
        return FileText{"", is_gone ? 0 : errno};
    };
    return access_in_child(5s, remove).error;
}

} // namespace ib_ready
