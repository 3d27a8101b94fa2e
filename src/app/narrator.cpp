#include "app/narrator.hpp"

#include "core/text.hpp"
#include "sys/base/loop.hpp"
#include "sys/report/journal.hpp"

#include <fmt/format.h>

namespace ibready {

// The story of a stand-in tree is not this host's, unless a unit was written to tell it.
// Nor does --check --retry write it, or each unit that is held would repeat it.
Narrator::Narrator(const Context& context)
    : to_journal_(context.options.mode != Mode::check && has_journal() &&
                  (context.tree.is_live() || leads_to_journal(STDERR_FILENO))),
      to_terminal_(!context.options.quiet && !(to_journal_ && leads_to_journal(STDERR_FILENO))),
      with_time_(context.options.mode == Mode::wait) {}

void Narrator::tell(const Entry& entry) {
    const Time elapsed = now();
    const std::string time = fmt::format("[+{:.3f}s] ", to_seconds(elapsed));
    const std::string message = printable(entry.message);
    if (to_journal_)
        journal_.offer([&] { return send_to_journal(entry, with_time_ ? time + message : message, elapsed); });
    if (to_terminal_)
        terminal_.print(time + message);
}

void Narrator::tell_trouble(const std::string& trouble) {
    if (std::exchange(trouble_, trouble) != trouble && !trouble.empty())
        tell(Severity::warning, trouble);
}

} // namespace ibready
