// Structured entries through sd-journal.
#pragma once

#include "core/story/entry.hpp"

namespace ibready {

// Returns an errno.
int send_to_journal(const Entry& entry, const std::string& message, Time elapsed);

bool has_journal();
// Whether what is written there ends in the journal anyway.
bool leads_to_journal(int descriptor);

} // namespace ibready
