// This module finds settings that do not do what they seem to. --check-config, --status and --print-config show the
// findings.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

// A mistake in the settings, and the file and line that have it.
struct Flaw {
    std::string origin;
    std::string text;
    bool another_key_may_mend = false;
};

// Returns the flaws that can be found without a host. The snapshot may be empty.
std::vector<Flaw> flaws_of(const Settings& settings, const Snapshot& snapshot);
// Returns the texts of flaws_of(), and anything else that keeps the settings from working on this host.
std::vector<std::string> lint(const Settings& settings, const Snapshot& snapshot);

} // namespace ib_ready
