// Two claims (os/claims.hpp) decide which run writes. One is the monitor's reservation of the file, and the other
// belongs to the current writer. A new writer kills the current writer instead of waiting for a lock. Waiting writers
// would pile up on a hung folder, and would get the lock in any order.
#include "report/metrics_file.hpp"

#include <csignal>
#include <filesystem>
#include <sys/prctl.h>
#include <sys/stat.h>

namespace ib_ready {

constexpr Duration flush_limit = 500ms;
constexpr Duration slow_write = 1s;
constexpr unsigned writer_life_seconds = 30;
constexpr const char* slow_write_text = "the write is slow, or does not return";

// A writer sends the file's ID before it writes. At the end it sends an empty ID and an errno.
using WriterMessage = std::pair<std::string, int>;

// This runs in the child process. Returns an errno.
static int write_metrics(const Channel& channel, const std::filesystem::path& path, const std::string& text) {
    // The writer may outlive its parent, but not for long.
    prctl(PR_SET_PDEATHSIG, 0);
    std::signal(SIGALRM, SIG_DFL); // NOLINT(cert-err33-c): cannot fail for this signal
    alarm(writer_life_seconds);

    // All paths to the file give the same ID. The child computes it, because stat() may hang.
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    struct stat status {};
    if (stat(folder.c_str(), &status) < 0)
        return errno;
    const std::string file_id = format_text("{} {} {}", status.st_dev, status.st_ino, path.filename().string());
    const Claims claims;
    if (std::ranges::any_of(claims.holders(file_id), [](pid_t monitor) { return monitor != getppid(); }))
        return 0;
    channel.send(wire::pack(WriterMessage(file_id, 0)));

    // An earlier writer that is still running could overwrite this verdict with an older one.
    for (const pid_t earlier : claims.holders("writing " + file_id))
        kill(earlier, SIGKILL);
    claims.take("writing " + file_id);
    for (const std::string& name : list_folder(folder).names)
        if (glob_matches(glob_escape(path.filename().string()) + ".??????.tmp", name))
            unlink((folder / name).c_str());
    // ENOENT means that a later writer has taken over, and has removed this writer's temporary file.
    const int error = replace_file(path, text);
    return error == ENOENT ? 0 : error;
}

void MetricsFile::write(const std::string& path, std::string text) {
    if (path.empty())
        return reserve("");
    path_ = path;
    next_text_ = std::move(text);
    if (!writer_)
        start_writer();
    else if (time_since_start() - started_ > slow_write)
        log_failure(slow_write_text);
}

void MetricsFile::reserve(const std::string& file_id) {
    if (!claims_ || file_id == reserved_id_)
        return;
    claims_->release(std::exchange(reserved_id_, file_id));
    claims_->take(reserved_id_);
}

void MetricsFile::start_writer() try {
    const std::string text = *std::exchange(next_text_, std::nullopt);
    started_ = time_since_start();
    const auto body = [&](const Channel& channel) {
        channel.send(wire::pack(WriterMessage("", write_metrics(channel, path_, text))));
    };
    writer_.emplace(loop_, body, std::bind_front(&MetricsFile::on_message, this));
} catch (const NoResources& error) {
    log_failure(error.what());
}

void MetricsFile::on_message(const std::optional<std::string>& message) {
    if (message) {
        const auto [file_id, error] = wire::unpack<WriterMessage>(*message);
        if (!file_id.empty())
            return reserve(file_id);
        // Only a quick success clears the failure, so that a folder that stays slow is logged once.
        if (error != 0 || time_since_start() - started_ <= slow_write)
            log_failure(error == 0 ? "" : error_text(error));
    }
    writer_.reset();
    if (next_text_)
        start_writer();
    else if (flushing_)
        loop_.stop();
}

void MetricsFile::flush() {
    // Starting a writer kills a busy writer, whose text is older.
    if (next_text_)
        start_writer();
    if (!writer_)
        return;
    flushing_ = true;
    loop_.run_until(time_since_start() + flush_limit);
    if (writer_) {
        log_failure(slow_write_text);
        writer_->detach();
    }
}

void MetricsFile::log_failure(const std::string& why) {
    logger_.log_trouble("metrics", why.empty() ? "" : "cannot write the metrics to " + path_ + ": " + why);
}

} // namespace ib_ready
