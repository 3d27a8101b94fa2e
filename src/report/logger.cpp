#include "report/logger.hpp"

#include "os/loop.hpp"

#include <cstdlib>
#include <sys/ioctl.h>
#include <sys/stat.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

namespace ib_ready {

constexpr std::string_view erase_line = "\r\033[K";

static std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

static bool is_capable_terminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

static size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 10 ? size.ws_col : 80;
}

// Returns an errno.
static int send_to_journal(const LogEntry& entry, const std::string& message, Time elapsed) {
    const std::string event(kind_name(entry.kind));
    std::vector<std::string> fields{"MESSAGE=" + message,
                                    "MESSAGE_ID=" + message_id(entry.topic.empty() ? event : entry.topic),
                                    "PRIORITY=" + std::to_string(static_cast<int>(entry.severity)),
                                    "SYSLOG_IDENTIFIER=ib-ready",
                                    "IB_EVENT=" + event,
                                    "IB_ELAPSED_USEC=" + std::to_string(elapsed.count())};
    for (const std::string& field : entry.fields)
        fields.push_back(printable(field));
    std::vector<iovec> pieces;
    pieces.reserve(fields.size());
    for (std::string& field : fields)
        pieces.push_back({field.data(), field.size()});
    return -sd_journal_sendv(pieces.data(), static_cast<int>(pieces.size()));
}

bool wants_colour(int descriptor) { return is_capable_terminal(descriptor) && environment("NO_COLOR").empty(); }

bool leads_to_journal(int descriptor) {
    struct stat file {};
    return fstat(descriptor, &file) == 0 &&
           environment("JOURNAL_STREAM") == format_text("{}:{}", file.st_dev, file.st_ino);
}

Logger::Logger(const Style& style) : style_(style) {
    style_.to_journal = style.to_journal && access("/run/systemd/journal/socket", W_OK) == 0;
    style_.quiet = style.quiet || (style_.to_journal && leads_to_journal(STDERR_FILENO));
    has_live_line_ = !style_.quiet && is_capable_terminal(STDERR_FILENO);
}

void Logger::log(const LogEntry& entry) {
    if (entry.severity == Severity::debug && !style_.debug)
        return;
    const Time elapsed = time_since_start();
    const std::string time = format_text("[+{:.3f}s] ", to_seconds(elapsed));
    const std::string message = printable(entry.message);
    if (style_.to_journal)
        journal_.try_write(
            [&] { return send_to_journal(entry, style_.with_time_in_journal ? time + message : message, elapsed); });
    print((style_.with_time ? time : "ib-ready: ") + message);
}

void Logger::print(const std::string& line) {
    if (!style_.quiet)
        write(std::string(live_line_.empty() ? "" : erase_line) + line + "\n" + live_line_);
}

void Logger::log_trouble(std::string_view topic, const std::string& trouble, Severity severity) {
    if (std::exchange(troubles_[topic], trouble) != trouble && !trouble.empty())
        log(severity, trouble);
}

void Logger::write(const std::string& text) {
    standard_error_.try_write([&] { return write_all(STDERR_FILENO, text); });
}

void Logger::show_live(const std::string& line) {
    if (!has_live_line_)
        return;
    // A line that wraps could not be erased.
    if (std::string fitted = clip(line, terminal_width() - 1); fitted != live_line_) {
        live_line_ = std::move(fitted);
        write(std::string(erase_line) + live_line_);
    }
}

} // namespace ib_ready
