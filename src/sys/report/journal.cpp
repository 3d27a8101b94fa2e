#include "sys/report/journal.hpp"

#include "core/text.hpp"

#include <cstdlib>
#include <sys/stat.h>
#include <unistd.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

namespace ibready {

int send_to_journal(const Entry& entry, const std::string& message, Time elapsed) {
    const std::string event(event_name(entry.event));
    std::vector<std::string> fields{"MESSAGE=" + message,
                                    "MESSAGE_ID=" + message_id(entry.topic.empty() ? event : entry.topic),
                                    "PRIORITY=" + std::to_string(static_cast<int>(entry.severity)),
                                    "SYSLOG_IDENTIFIER=ib-ready",
                                    "IB_EVENT=" + event,
                                    "IB_ELAPSED_USEC=" + std::to_string(elapsed.count())};
    for (const std::string& field : entry.fields)
        fields.push_back(printable(field));
    std::vector<iovec> pieces;
    pieces.reserve(fields.size());
    for (std::string& field : fields)
        pieces.push_back({field.data(), field.size()});
    return -sd_journal_sendv(pieces.data(), static_cast<int>(pieces.size()));
}

bool has_journal() {
    return access("/run/systemd/journal/socket", W_OK) == 0;
}

bool leads_to_journal(int descriptor) {
    const char* stream = std::getenv("JOURNAL_STREAM");
    struct stat file {};
    return stream != nullptr && fstat(descriptor, &file) == 0 &&
           stream == std::to_string(file.st_dev) + ":" + std::to_string(file.st_ino);
}

} // namespace ibready
