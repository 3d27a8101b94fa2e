#include "report/metrics_file.hpp"

#include <csignal>
#include <filesystem>
#include <sys/prctl.h>

constexpr Duration flush_limit = 500ms;
constexpr unsigned writer_life_seconds = 30;

// The newest writer wins: it takes away the temporary files of all earlier ones, dead or slow.
static int write_metrics(const std::filesystem::path& path, const std::string& text) {
    prctl(PR_SET_PDEATHSIG, 0);
    std::signal(SIGALRM, SIG_DFL); // NOLINT(cert-err33-c): cannot fail for this signal
    alarm(writer_life_seconds);
    for (const std::string& name : list_folder(path.parent_path()).names)
        if (glob_matches(glob_escape(path.filename().string()) + ".??????.tmp", name))
            unlink((path.parent_path() / name).c_str());
    const int error = replace_file(path, text);
    return error == ENOENT && access(path.parent_path().c_str(), F_OK) == 0 ? 0 : error;
}

void MetricsFile::write(const std::string& path, std::string text) try {
    const std::string absolute = path.empty() ? "" : std::filesystem::absolute(path).lexically_normal();
    if (claims_ && absolute != path_)
        claims_->release(path_);
    if ((path_ = absolute).empty())
        return;
    if ((claims_ ? *claims_ : claims_.emplace()).is_taken(path_))
        return logger_.log(Severity::debug, path_ + " is left to the monitor");
    if (stays_)
        claims_->take(path_);
    waiting_ = std::move(text);
    if (!writer_)
        start();
    else if (now() - started_ > 1s)
        report("the write is slow, or does not return");
} catch (const std::runtime_error& error) {
    report(error.what());
}

void MetricsFile::start() try {
    const std::string text = *std::exchange(waiting_, std::nullopt);
    started_ = now();
    const auto body = [&](const Channel& channel) { channel.send(wire::pack(write_metrics(path_, text))); };
    writer_.emplace(loop_, body, [this](const std::optional<std::string>& message) {
        const int error = message ? wire::unpack<int>(*message) : ETIMEDOUT;
        // A lasting slowness is logged once.
        if (error != 0 || now() - started_ <= 1s)
            report(error == 0 ? "" : error_text(error));
        writer_.reset();
        if (waiting_)
            start();
        else if (flushing_)
            loop_.stop();
    });
} catch (const NoResources& error) {
    report(error.what());
}

void MetricsFile::flush() {
    if (waiting_)
        start();
    if (!writer_)
        return;
    flushing_ = true;
    Timer limit(loop_, [this] { loop_.stop(); });
    limit.set(now() + flush_limit);
    loop_.run();
    if (writer_) {
        report("the write is slow, or does not return");
        writer_->detach();
    }
}

void MetricsFile::report(const std::string& why) {
    logger_.log_trouble("metrics", why.empty() ? "" : "cannot write the metrics to " + path_ + ": " + why);
}
