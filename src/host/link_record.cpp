// The file "links" of the run record, with a line for each port:
//   KEY CHANGED_AT COUNTER=VALUE... losses=EARLIEST,LATEST,COUNT... errors=EARLIEST,LATEST,COUNT...
// Times are microseconds since the boot. Each line is whole in itself, so of two writers the last may simply win:
// the next look finds again what the other had added.
#include "host/inventory.hpp"
#include "os/loop.hpp"

// A time that lies ahead is damage, and would never age.
static LinkHistory parse_history(const std::string& line, Duration now) {
    const auto time = [&](const std::string& text) {
        const uint64_t microseconds = parse_digits(text).value_or(UINT64_MAX);
        return std::cmp_less_equal(microseconds, now.count()) ? std::optional(Duration(microseconds)) : std::nullopt;
    };
    LinkHistory history;
    for (const std::string& word : split(line, " ")) {
        const std::vector<std::string> parts = split(word, "=,");
        if (parts.size() == 1)
            history.changed_at = time(word).value_or(Duration());
        else if (parts.size() == 2 && parse_digits(parts[1]))
            history.counters[parts[0]] = *parse_digits(parts[1]);
        else if (parts.size() == 4 && time(parts[1]) && time(parts[2]))
            (parts[0] == "losses" ? history.losses : history.errors)
                .push_back({*time(parts[1]), *time(parts[2]), parse_digits(parts[3]).value_or(0)});
    }
    return history;
}

static std::string history_line(const LinkHistory& history) {
    std::string line = std::to_string(history.changed_at.count());
    for (const auto& [name, value] : history.counters)
        line += fmt::format(" {}={}", name, value);
    for (const auto& [name, rises] : {std::pair("losses", &history.losses), std::pair("errors", &history.errors)})
        for (const Rise& rise : *rises)
            line += fmt::format(" {}={},{},{}", name, rise.earliest.count(), rise.latest.count(), rise.count);
    return line;
}

// Another adapter in the same slot starts anew.
static std::string history_key(const Port& port) {
    return fmt::format("{}/{:x}", printable(port.id()), port.node_guid.value_or(0));
}

// A port that has gone may return after a reset, but VFs come and go without end.
static void drop_long_gone(std::map<std::string, std::string>& lines, const Snapshot& snapshot) {
    constexpr size_t most_gone = 64;
    if (lines.size() <= most_gone)
        return;
    std::map<std::string, std::string> absent = lines;
    for (const Port& port : snapshot.ports)
        absent.erase(history_key(port));
    std::multimap<Duration, std::string> gone;
    for (const auto& [key, line] : absent)
        gone.emplace(parse_history(line, snapshot.taken_at).changed_at, key);
    for (; gone.size() > most_gone; gone.erase(gone.begin()))
        lines.erase(gone.begin()->second);
}

RunRecord::Lines RunRecord::with_new_readings(Lines lines, Snapshot& snapshot, bool can_save) const {
    const Duration time = snapshot.taken_at;
    for (Port& port : snapshot.ports) {
        const std::string key = history_key(port);
        // It starts once the port is up, since training a link raises the counters of healthy ports too.
        if (!lines.contains(key) && (!port.is_up() || port.reading.counters.empty()))
            continue;
        const bool is_new = !lines.contains(key) || (followed_.contains(key) && followed_.at(key));
        LinkHistory& history = port.history = parse_history(lines[key], time);
        history.starts_with_this_run = is_new && !can_save;
        // Another run has read later. This reading would look like a reset, and the next like a rise.
        if (port.reading.counters.empty() || program_start() + port.read_at < history.changed_at)
            continue;
        // A rise dates from when it is first seen. One that cannot be saved would be new to each run, and never age.
        history.add(port.reading.counters, can_save || followed_.contains(key) ? time : history.changed_at, time);
        lines[key] = history_line(history);
    }
    drop_long_gone(lines, snapshot);
    return lines;
}

void RunRecord::follow_links(Snapshot& snapshot) {
    const Lines before = load("links");
    // After the load, so that no line is from later.
    snapshot.taken_at = program_start() + now();
    if (is_saved())
        save("links", before, with_new_readings(before, snapshot, true));
    if (!is_saved() || unsaved_.contains("links"))
        save("links", before, with_new_readings(before, snapshot, false));

    std::map<std::string, bool> followed;
    for (const Port& port : snapshot.ports)
        if (!port.history.counters.empty() && (followed_.contains(history_key(port)) || !port.reading.counters.empty()))
            followed[history_key(port)] = port.history.starts_with_this_run;
    followed_ = std::move(followed);
}
