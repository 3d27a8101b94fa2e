// The journal, standard error and the notify socket. Only READY=1 waits for a slow reader.
#pragma once

#include "report/change_log.hpp"

#include <functional>

// A socket or pipe that may be full, and must not hold up the program.
class Sink {
public:
    // Runs `write` and returns its errno. A write that blocks is interrupted with EINTR, and the writes of the next
    // second are dropped.
    int try_write(const std::function<int()>& write);

private:
    Time blocked_until_{};
};

// Messages to the service manager. Without a notify socket, nothing is sent.
class Notifier {
public:
    // Returns an errno.
    int ready(const std::string& status);
    // An unchanged status is not sent again.
    void status(const std::string& status);
    void reloading();

private:
    Sink sink_;
    std::string status_;
};

// Writes to the journal, and to standard error unless that would log each line twice.
class Logger {
public:
    struct Style {
        bool quiet = false;
        bool debug = false;
        bool to_journal = false;
        // Lines start with the time since the start, in place of the program's name.
        bool with_time = false;
        bool with_time_in_journal = false;
    };

    explicit Logger(const Style& style);

    void log(const Entry& entry);
    void log(Severity severity, const std::string& message) { log({EntryKind::notice, severity, message}); }
    // For a lasting problem: logs `trouble` only if it differs from the last on this topic. Empty means "solved".
    void log_trouble(std::string_view topic, const std::string& trouble, Severity severity = Severity::warning);

    // To standard error alone.
    void print(const std::string& line);
    // Shows a progress line at the foot of a terminal. An empty string removes the line.
    void show_live(const std::string& line);
    [[nodiscard]] bool has_live_line() const { return has_live_line_; }

private:
    void write(const std::string& text);

    Style style_;
    bool has_live_line_;
    Sink journal_;
    Sink standard_error_;
    std::string live_line_;
    std::map<std::string_view, std::string> troubles_;
};

bool wants_colour(int descriptor);
// Whether systemd has connected the descriptor to the journal.
bool leads_to_journal(int descriptor);
