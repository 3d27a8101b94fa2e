// This module writes to the journal and to standard error. It does not wait for a slow reader.
#pragma once

#include "report/log_entry.hpp"
#include "report/sink.hpp"

#include <functional>

namespace ib_ready {

// Writes to the journal, and to standard error unless that would log each line twice.
class Logger {
public:
    struct Style {
        bool quiet = false;
        bool debug = false;
        bool to_journal = false;
        // If set, lines start with the elapsed time instead of the program's name.
        bool with_time = false;
        bool with_time_in_journal = false;
    };

    explicit Logger(const Style& style);

    void log(const LogEntry& entry);
    void log(Severity severity, const std::string& message) { log({EntryKind::notice, severity, message}); }
    // Logs a lasting problem only when it differs from the last one on this topic. An empty `trouble` means that the
    // problem is solved.
    void log_trouble(std::string_view topic, const std::string& trouble, Severity severity = Severity::warning);

    // Writes only to standard error.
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

} // namespace ib_ready
