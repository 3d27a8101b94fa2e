#include "report/log_entry.hpp"

namespace ib_ready {

std::string_view kind_name(EntryKind kind) {
    constexpr std::array names{"adapter-seen", "adapter-renamed", "adapter-gone",  "link-up",     "port-state",
                               "port-active",  "link-lost",       "link-returned", "lid-changed", "sm-changed",
                               "rate-changed", "errors-rose",     "link-flapped",  "suppressed",  "verdict",
                               "timeout",      "notice"};
    return names.at(static_cast<size_t>(kind));
}

std::string message_id(std::string_view topic) { return format_text("1b4ead7c52f64e0b9d3a86c1{:08x}", fnv1a(topic)); }

LogEntry verdict_entry(const Assessment& assessment) {
    LogEntry entry{EntryKind::verdict, Severity::info, assessment.line()};
    entry.topic = verdict_name(assessment.verdict);
    entry.fields = {format_text("IB_VERDICT={}", entry.topic), format_text("IB_READY_PORTS={}", assessment.ready_ports),
                    format_text("IB_WANTED_PORTS={}", assessment.wanted_ports)};
    if (!assessment.passes()) {
        entry.topic = reason_code(assessment.reason());
        entry.fields.push_back(format_text("IB_REASON={}", entry.topic));
    }
    return entry;
}

} // namespace ib_ready
