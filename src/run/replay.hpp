// This module replays a dump. It checks that the dump is complete, and repeats the recorded results of the rules that
// need more than sysfs.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

// Returns the text of a dump's file "judgements". It has the results of the rules that need more than sysfs.
std::string judgements_text(const Settings& settings, const Snapshot& snapshot);
// Makes those rules repeat what the dump recorded, so that no rule looks at this host or its fabric.
void replay_judgements(const Tree& tree, Settings& settings);
// The files and links below a folder, escaped as in a dump's list of contents.
std::set<std::string> files_of_dump(const std::string& folder);
// Throws UsageError if the dump lacks a file.
void reject_partial_dump(const Tree& tree);
// Warns if a replay under the dump's own settings would mislead.
void compare_with_recorded(Session& session, const Assessment& assessment);

} // namespace ib_ready
