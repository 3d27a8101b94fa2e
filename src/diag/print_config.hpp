// --print-config prints the settings that apply, and where each one was set.
// The output is an equivalent settings file.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

int run_print_config(Session& session);

// The merged sections that are in force. Each key that is not set gets an assignment whose origin is "default".
std::vector<Section> with_defaults(const std::vector<Section>& merged, const HostIdentity& host);
// The comment lines that head a printed configuration: the host, the skipped sections, and `notes`.
std::string config_preamble(const Settings& settings, const std::vector<std::string>& notes);
std::string config_text(const std::vector<Section>& sections);

} // namespace ib_ready
