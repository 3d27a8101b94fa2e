// This module accesses the file in /var/lib/ib-ready, which survives a reboot.
//
// /var may be on a network file system that hangs, perhaps over the link that is down. So a child process makes each
// access, and the caller waits only briefly. The folder is never created. If it is missing, /var may not be mounted
// yet.
#pragma once

#include "os/files.hpp"

namespace ib_ready {

inline constexpr const char* state_folder = "/var/lib/ib-ready/";

// Returns the device number of the file system that has the folder. It changes when /var is mounted. Only the mount
// table is read, so this cannot hang.
std::string state_device();

// The following functions give ETIMEDOUT if the child does not answer.
//
// A missing file reads as "". The error is ENOENT only if the folder is missing.

// A missing file reads as "". The error is ENOENT only if the folder is missing.
FileText read_state_file();
int write_state_file(const std::string& text);
// Succeeds if there is no file.
int remove_state_file();

} // namespace ib_ready
