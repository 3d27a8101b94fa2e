// One journal entry.
#pragma once

#include "core/judge/verdict.hpp"

namespace ibready {

enum class Event {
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
    notice,
};

// The priorities of syslog.
enum class Severity { error = 3, warning = 4, notice = 5, info = 6 };

struct Entry {
    Event event = Event::notice;
    Severity severity = Severity::info;
    std::string message{};
    // "IB_NAME=value"
    std::vector<std::string> fields{};
    // What the catalog explains the entry by, if not by its event: a reason or a verdict.
    std::string_view topic{};
};

std::string_view event_name(Event event);

// The MESSAGE_ID of an event, reason or verdict. It follows from the name, which never changes.
std::string message_id(std::string_view topic);

Entry verdict_entry(const Assessment& assessment);

} // namespace ibready
