// The file "links" of the run record, with a line for each port:
//   KEY COUNTER=VALUE,READ_AT COUNTER=FROM,TO,COUNT...
// The first kind of word is a counter's latest reading, and the second is one of its rises. Times are microseconds
// since the boot. Writers need no lock: a line holds both the readings and the rises, so if one writer overwrites
// another, the next look finds the lost rise again.
//
// Version 2 of the format has one time for all readings, and keeps rises by rule:
//   KEY READ_AT COUNTER=VALUE... losses=FROM,TO,COUNT... errors=FROM,TO,COUNT...
#include "host/run_record.hpp"
#include "os/loop.hpp"

// Words with a time in the future are dropped, since they would never age.
static LinkHistory parse_history(const std::string& line, Duration now) {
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

static std::string history_line(const LinkHistory& history) {
    std::vector<std::string> words;
    for (const auto& [name, counter] : history) {
        words.push_back(fmt::format("{}={},{}", name, counter.value, counter.read_at.count()));
        for (const Rise& rise : counter.rises)
            words.push_back(fmt::format("{}={},{},{}", name, rise.from.count(), rise.to.count(), rise.count));
    }
    return join(words, " ");
}

// The key includes the GUID, so that a new adapter in the same slot starts with no history.
static std::string history_key(const Port& port) {
    return fmt::format("{}/{:x}", printable(port.id()), port.node_guid.value_or(0));
}

// The counters that rules have read, each with the time at which its read began. The default of MaxFlaps= reads its
// counter with the details.
static std::map<std::string, std::pair<uint64_t, Time>> counters_to_follow(const Port& port) {
    std::map<std::string, std::pair<uint64_t, Time>> counters;
    for (const auto& [name, value] : port.reading.counters)
        counters[name] = {value, port.read_at};
    if (const auto losses = port.details.counters.find("link_downed"); losses != port.details.counters.end())
        counters.emplace(losses->first, std::pair(losses->second, port.details_read_at));
    return counters;
}

void RunRecord::follow_links(Snapshot& snapshot) {
    // Ports that are gone keep their lines, since they may return. VFs come and go without end, hence the limit.
    constexpr size_t max_gone_ports = 64;
    Lines gone = load("links");
    // The time is taken after the load, so that no line from another run seems to be in the future.
    const Duration time = snapshot.taken_at = program_start() + now();

    Lines lines;
    for (Port& port : snapshot.ports) {
        const auto old = gone.extract(history_key(port));
        port.history = parse_history(old ? old.mapped() : "", time);
        LinkHistory updated;
        for (const auto& [name, reading] : counters_to_follow(port)) {
            const auto [value, read_at] = reading;
            const auto known = port.history.find(name);
            // Counting starts once the port is up, since training a link raises the counters of healthy ports too.
            if (known == port.history.end() && port.is_up())
                updated[name] = {value, time};
            // Skip a reading older than what another run has recorded: the lower value would look like a reset.
            else if (known != port.history.end() && program_start() + read_at >= known->second.read_at)
                known->second.add(value, time);
        }
        updated.insert(port.history.begin(), port.history.end());
        if (!updated.empty())
            lines[history_key(port)] = history_line(updated);
    }
    if (lines.empty())
        return;
    if (gone.size() <= max_gone_ports)
        lines.merge(gone);

    // A new counter gets a history only once it is saved. Otherwise each run would start from zero, and always pass.
    if (tree_.is_live())
        snapshot.history_is_saved = write("links", text_of_lines(lines));
    else
        unsaved_["links"] = lines;
    if (snapshot.history_is_saved)
        for (Port& port : snapshot.ports)
            port.history = parse_history(lines[history_key(port)], time);
}
