#include "report/metrics_file.hpp"

#include <csignal>
#include <filesystem>
#include <sys/prctl.h>
#include <sys/stat.h>

constexpr Duration flush_limit = 500ms;
constexpr unsigned writer_life_seconds = 30;

// Sends the name by which the file is claimed, which is the same by any path, and then an errno.
static void write_metrics(const Channel& channel, const std::filesystem::path& path, const std::string& text) {
    const auto finish = [&](int error) { channel.send(wire::pack(std::pair(error, std::string()))); };
    prctl(PR_SET_PDEATHSIG, 0);
    std::signal(SIGALRM, SIG_DFL); // NOLINT(cert-err33-c): cannot fail for this signal
    alarm(writer_life_seconds);
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    struct stat status {};
    if (stat(folder.c_str(), &status) < 0)
        return finish(errno);
    const std::string claim = fmt::format("{} {} {}", status.st_dev, status.st_ino, path.filename().string());
    const Claims claims;
    if (std::ranges::any_of(claims.holders(claim), [](pid_t holder) { return holder != getppid(); }))
        return finish(0);
    channel.send(wire::pack(std::pair(0, claim)));

    // An earlier writer that is still at it would put an older verdict over this one.
    for (const pid_t earlier : claims.holders("writing " + claim))
        kill(earlier, SIGKILL);
    claims.take("writing " + claim);
    for (const std::string& name : list_folder(folder).names)
        if (glob_matches(glob_escape(path.filename().string()) + ".??????.tmp", name))
            unlink((folder / name).c_str());
    // Where the temporary file has gone, a later writer has taken over.
    const int error = replace_file(path, text);
    finish(error == ENOENT ? 0 : error);
}

void MetricsFile::write(const std::string& path, std::string text) {
    if (path.empty())
        return hold_claim("");
    path_ = path;
    waiting_ = std::move(text);
    if (!writer_)
        start();
    else if (now() - started_ > 1s)
        report("the write is slow, or does not return");
}

void MetricsFile::hold_claim(const std::string& claim) {
    if (!claims_ || claim == claim_)
        return;
    claims_->release(std::exchange(claim_, claim));
    claims_->take(claim_);
}

void MetricsFile::start() try {
    const std::string text = *std::exchange(waiting_, std::nullopt);
    started_ = now();
    const auto body = [&](const Channel& channel) { write_metrics(channel, path_, text); };
    writer_.emplace(loop_, body, [this](const std::optional<std::string>& message) {
        if (message) {
            const auto [error, claim] = wire::unpack<std::pair<int, std::string>>(*message);
            if (!claim.empty())
                return hold_claim(claim);
            // A lasting slowness is logged once.
            if (error != 0 || now() - started_ <= 1s)
                report(error == 0 ? "" : error_text(error));
        }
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
    loop_.run_until(now() + flush_limit);
    if (writer_) {
        report("the write is slow, or does not return");
        writer_->detach();
    }
}

void MetricsFile::report(const std::string& why) {
    logger_.log_trouble("metrics", why.empty() ? "" : "cannot write the metrics to " + path_ + ": " + why);
}
