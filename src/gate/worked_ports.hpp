// This module remembers which ports have worked on this machine, so that a check notices a lost port.
//
// The record is a list of ports, each with its TrackRecord. The *expected* ones are the most ports that have been up
// together. Whenever as many are up, those become the expected ones, so a cable that was moved is no loss.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

size_t count_expected(const std::vector<Port>& worked);

// The VFs and sub-functions that this host makes come and go by design, so they are never remembered.
bool is_made_by_host(const Snapshot& snapshot, const Port& port);

// The record with what this snapshot shows.
std::vector<Port> updated_worked(const Snapshot& snapshot, const Settings& settings, const std::vector<Port>& worked);

// Gives the snapshot's ports their track records, and counts the expected ports. In a check, it also adds the
// expected ports that are gone to the lost ones.
void apply_worked(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& worked);

// One record from two of the same machine. The one with more expected ports wins, or else `older`. It takes the best
// of both for each port.
std::vector<Port> merged_worked(const std::vector<Port>& older, const std::vector<Port>& newer);

} // namespace ib_ready
