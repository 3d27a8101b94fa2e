// Standard error, with a live line at its foot when it is a terminal.
#pragma once

#include "sys/report/sink.hpp"

#include <string>

namespace ibready {

bool wants_colour(int descriptor);

class Terminal {
public:
    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    Terminal(Terminal&&) = delete;
    Terminal& operator=(Terminal&&) = delete;
    ~Terminal() { show_live(""); }

    [[nodiscard]] bool has_live_line() const { return interactive_; }
    void print(const std::string& line);
    // Replaces the live line; nothing removes it.
    void show_live(const std::string& line);

private:
    void write(const std::string& text);

    Sink sink_;
    bool interactive_;
    std::string live_;
};

} // namespace ibready
