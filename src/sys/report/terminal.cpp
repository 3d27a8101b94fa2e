#include "sys/report/terminal.hpp"

#include "core/text.hpp"
#include "sys/base/files.hpp"

#include <cstdlib>
#include <sys/ioctl.h>

namespace ibready {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool is_capable_terminal(int descriptor) {
    return isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 10 ? size.ws_col : 80;
}

} // namespace

bool wants_colour(int descriptor) {
    return is_capable_terminal(descriptor) && environment("NO_COLOR").empty();
}

Terminal::Terminal() : interactive_(is_capable_terminal(STDERR_FILENO)) {}

void Terminal::write(const std::string& text) {
    sink_.offer([&] { return write_all(STDERR_FILENO, text); });
}

void Terminal::print(const std::string& line) {
    write(std::string(live_.empty() ? "" : erase_line) + line + "\n" + live_);
}

void Terminal::show_live(const std::string& line) {
    if (!interactive_)
        return;
    // A line that wraps could not be erased.
    if (std::string fitted = clip(line, terminal_width() - 1); fitted != live_) {
        live_ = std::move(fitted);
        write(std::string(erase_line) + live_);
    }
}

} // namespace ibready
