// --status for people: one row a port, then why and what to try.
#pragma once

#include "core/judge/verdict.hpp"

namespace ibready {

std::string status_text(const Snapshot& snapshot, const Assessment& assessment, bool use_colour);

} // namespace ibready
