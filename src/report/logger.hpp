// The journal, standard error and the notify socket. Only READY=1 waits for a reader that is slow.
#pragma once

#include "report/change_log.hpp"

#include <functional>

// Something that may be full, such as a socket or a pipe.
class Sink {
public:
    // Runs `write`, which returns an errno, and interrupts it with EINTR if it blocks. For a while after that, writes
    // are dropped untried.
    int offer(const std::function<int()>& write);

private:
    Time blocked_until_{};
};

// Messages to the service manager. Without a notify socket they do nothing.
class Notifier {
public:
    // Returns an errno.
    int ready(const std::string& status);
    // Only sent when it differs from the last one.
    void status(const std::string& status);
    void reloading();

private:
    Sink sink_;
    std::string status_;
};

// Writes to the journal, and to standard error where that is not the journal.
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
    // A trouble is logged once, until an empty string says that it has ended.
    void log_trouble(std::string_view topic, const std::string& trouble, Severity severity = Severity::warning);

    // To standard error alone.
    void print(const std::string& line);
    // The line at the foot of a terminal. An empty string removes it.
    void show_live(const std::string& line);
    [[nodiscard]] bool has_live_line() const { return has_live_line_; }

private:
    void write(const std::string& text);

    Style style_;
    bool has_live_line_;
    Sink journal_;
    Sink terminal_;
    std::string live_;
    std::map<std::string_view, std::string> troubles_;
};

bool wants_colour(int descriptor);
// Whether what is written there ends in the journal anyway.
bool leads_to_journal(int descriptor);
