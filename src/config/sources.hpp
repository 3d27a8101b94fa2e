// This module collects the settings from the files, the kernel command line and the flags. Invalid input throws
// UsageError.
#pragma once

#include "config/options.hpp"

namespace ib_ready {

struct SettingsFile {
    std::string path;
    std::string text;
};

std::vector<SettingsFile> read_settings_files(const Options& options);

// The sections of the files, the kernel command line and the flags, in that order. Host= is not applied yet.
std::vector<Section> load_sections(const std::vector<SettingsFile>& files, const Options& options);

// The settings for this host, with the groups that apply to the mode and to --unit.
Settings settings_for_mode(const std::vector<Section>& sections, const Options& options, const HostIdentity& host);

// Returns a string that changes when a settings file is added, removed or written.
std::string settings_stamp(const Options& options);

// Returns a string that changes when the file's content, owner or mode changes.
std::string file_stamp(const std::string& path);

// Returns a finding for each empty drop-in or --config file, unless the file masks another drop-in.
std::vector<std::string> empty_file_findings(const std::vector<SettingsFile>& files);

} // namespace ib_ready
