#include "host/link_record.hpp"

namespace ib_ready {

// The file "links" of the run record, with a line for each port:
//   KEY COUNTER=VALUE,READ_AT COUNTER=FROM,TO,COUNT...
// The first kind of word is a counter's latest reading, and the second is one of its rises. Times are microseconds
// since the boot. Writers need no lock, because a line holds both the readings and the rises. If one writer overwrites
// another, the next look finds the lost rise again.
//
// Version 2 of the format has one time for all readings, and keeps rises by rule:
//   KEY READ_AT COUNTER=VALUE... losses=FROM,TO,COUNT... errors=FROM,TO,COUNT...

LinkHistory parse_history(const std::string& line, Duration now) {
    const auto time = [&](const std::string& text) {
        const uint64_t microseconds = parse_digits(text).value_or(UINT64_MAX);
        return std::cmp_less_equal(microseconds, now.count()) ? std::optional(Duration(microseconds)) : std::nullopt;
    };
    LinkHistory history;
    const std::vector<std::string> words = split(line, " ");
    for (const std::string& word : words) {
        std::vector<std::string> parts = split(word, "=,");
        if (parts.size() == 2) // version 2
            parts.push_back(words.front());
        if (parts.size() == 3 && parse_digits(parts[1]) && time(parts[2])) {
            history[parts[0]].value = *parse_digits(parts[1]);
            history[parts[0]].read_at = *time(parts[2]);
        } else if (parts.size() == 4 && time(parts[1]) && time(parts[2])) {
            history[parts[0] == "losses" ? "link_downed" : parts[0]].rises.push_back(
                {*time(parts[1]), *time(parts[2]), parse_digits(parts[3]).value_or(0)});
        }
    }
    return history;
}

std::string history_line(const LinkHistory& history) {
    std::vector<std::string> words;
    for (const auto& [name, counter] : history) {
        words.push_back(format_text("{}={},{}", name, counter.value, counter.read_at.count()));
        for (const Rise& rise : counter.rises)
            words.push_back(format_text("{}={},{},{}", name, rise.from.count(), rise.to.count(), rise.count));
    }
    return join(words, " ");
}

std::string history_key(const Port& port) {
    return format_text("{}/{:x}", printable(port.id()), port.node_guid.value_or(0));
}

std::map<std::string, std::pair<uint64_t, Time>> counters_to_follow(const Port& port) {
    std::map<std::string, std::pair<uint64_t, Time>> counters;
    for (const auto& [name, value] : port.reading.counters)
        counters[name] = {value, port.read_at};
    if (const auto losses = port.details.counters.find("link_downed"); losses != port.details.counters.end())
        counters.emplace(losses->first, std::pair(losses->second, port.details_read_at));
    return counters;
}

} // namespace ib_ready
