// This module defines an entry of the journal, and the IDs by which the catalog explains it.
#pragma once

#include "gate/assess.hpp"

namespace ib_ready {

enum class EntryKind {
    adapter_seen,
    adapter_renamed,
    adapter_gone,
    link_up,
    port_state,
    port_active,
    link_lost,
    link_returned,
    lid_changed,
    sm_changed,
    rate_changed,
    errors_rose,
    link_flapped,
    suppressed,
    verdict,
    timeout,
    notice
};

// The priorities of syslog.
enum class Severity { error = 3, warning = 4, notice = 5, info = 6, debug = 7 };

struct LogEntry {
    EntryKind kind = EntryKind::notice;
    Severity severity = Severity::info;
    std::string message{};
    // Each field has the form "IB_NAME=value".
    std::vector<std::string> fields{};
    // The reason or verdict that selects the entry's text in the catalog. If empty, `kind` selects the text.
    std::string_view topic{};
};

std::string_view kind_name(EntryKind kind);

// Returns the MESSAGE_ID for a kind of entry, a reason or a verdict. The ID is a hash of the name, so the names and the
// hash function must never change.
std::string message_id(std::string_view topic);

LogEntry verdict_entry(const Assessment& assessment);

} // namespace ib_ready
