// The verdict in each format. Pure.
#pragma once

#include "config/options.hpp"
#include "gate/assess.hpp"

// `boot_wait` is how long the gate waited in this boot, if known.
std::string verdict_text(Format format, const Snapshot& snapshot, const Assessment& assessment,
                         std::optional<Duration> boot_wait = {});
std::string verdict_json(const Snapshot& snapshot, const Assessment& assessment);

// Translates an exit status of ib-ready to that of a Nagios plugin.
int nagios_status(int status);

// Findings that break no rule, but that an administrator wants to know. One list for each port of the snapshot.
std::vector<std::vector<std::string>> port_remarks(const Snapshot& snapshot);
