// Tells the story: to the journal, and to standard error where that is not the journal.
#pragma once

#include "app/context.hpp"
#include "core/story/entry.hpp"
#include "sys/report/terminal.hpp"

namespace ibready {

class Narrator {
public:
    explicit Narrator(const Context& context);

    void tell(const Entry& entry);
    void tell(Severity severity, const std::string& message) { tell({Event::notice, severity, message}); }
    // A trouble that lasts is told once; nothing ends it.
    void tell_trouble(const std::string& trouble);

    [[nodiscard]] bool has_live_line() const { return to_terminal_ && terminal_.has_live_line(); }
    void show_live(const std::string& line) { terminal_.show_live(line); }

private:
    bool to_journal_;
    bool to_terminal_;
    bool with_time_;
    Sink journal_;
    Terminal terminal_;
    std::string trouble_;
};

} // namespace ibready
