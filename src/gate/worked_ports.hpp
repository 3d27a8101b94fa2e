// This module remembers which ports have worked on this machine, so that a check notices a lost port.
//
// The record is a list of ports, each with its TrackRecord. The expected ports are the largest set that has been up at
// the same time. Whenever as many ports are up, they become the expected ones, so a moved cable is not a loss.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

size_t count_expected(const std::vector<Port>& worked);

// Whether the port is a VF or a sub-function that this host has made. Such ports come and go, so they are never
// recorded.
bool is_made_by_host(const Snapshot& snapshot, const Port& port);

// Returns the record, updated from this snapshot.
std::vector<Port> updated_worked(const Snapshot& snapshot, const Settings& settings, const std::vector<Port>& worked);

// Sets Port::past and Snapshot::expected_ports. In a check, it also adds the missing expected ports to Snapshot::lost.
void apply_worked(Snapshot& snapshot, const Settings& settings, const std::vector<Port>& worked);

// Merges two records of the same machine. The record with more expected ports wins, and `older` wins a tie. Each port
// keeps the higher rate, and has had a verbs device if either record says so.
std::vector<Port> merged_worked(const std::vector<Port>& older, const std::vector<Port>& newer);

} // namespace ib_ready
