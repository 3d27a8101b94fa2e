#include "host/worked_format.hpp"

#include "model/sysfs_values.hpp"

namespace ib_ready {

constexpr std::string_view first_line = "ib-ready-worked 1\n";

static std::string last_line_after(std::string_view body) { return format_text("end {:08x}\n", fnv1a(body)); }

// A name may contain any bytes, but must stay one word in the line.
static std::string as_word(const std::string& text) {
    std::string word = text.empty() ? "-" : text;
    std::ranges::replace_if(
        word, [](char letter) { return letter <= ' ' || letter > '~'; }, '?');
    return word;
}

static std::optional<uint64_t> known_guid(const std::string& word) {
    const auto guid = parse_number(word);
    return guid == 0U ? std::nullopt : guid;
}

static std::string_view standing_of(const TrackRecord& past) {
    if (past.expected)
        return "expected";
    return past.was_ignored ? "ignored" : "spare";
}

static Port parse_worked_port(const std::vector<std::string>& words) {
    Port port;
    port.number = static_cast<int>(parse_digits(words[1]).value_or(0));
    port.device = words[2];
    port.adapter = words[3];
    port.pci = is_pci_address(port.adapter) ? port.adapter : "";
    port.node_guid = known_guid(words[4]);
    port.guid = known_guid(words[5]);
    port.past = {.expected = words[6] == "expected",
                 .best_mbps = static_cast<uint32_t>(parse_digits(words[7]).value_or(0)),
                 .had_verbs_node = words[8] == "verbs",
                 .was_ignored = words[6] == "ignored"};
    return port;
}

std::string format_worked(const WorkedPorts& record) {
    std::string body =
        format_text("{}machine {} {}\n", first_line, as_word(record.machine_id), as_word(record.host_name));
    for (const Port& port : record.ports)
        body +=
            format_text("port {} {} {} {:#x} {:#x} {} {} {}\n", port.number, as_word(port.device),
                        as_word(port.adapter), port.node_guid.value_or(0), port.guid.value_or(0),
                        standing_of(port.past), port.past.best_mbps, port.past.had_verbs_node ? "verbs" : "no-verbs");
    return body + last_line_after(body);
}

std::optional<WorkedPorts> parse_worked(std::string_view text) {
    // A dump may have passed through a tool that changes the line ends.
    const std::vector<std::string> lines = split(text, "\r\n");
    if (lines.empty())
        return std::nullopt;
    const std::string body = join({lines.begin(), lines.end() - 1}, "\n") + "\n";
    if (!body.starts_with(first_line) || lines.back() + "\n" != last_line_after(body))
        return std::nullopt;

    WorkedPorts record;
    for (const std::string& line : lines) {
        const std::vector<std::string> words = split(line, " ");
        if (words.size() == 3 && words[0] == "machine") {
            record.machine_id = words[1] == "-" ? "" : words[1];
            record.host_name = words[2];
        } else if (words.size() == 9 && words[0] == "port") {
            record.ports.push_back(parse_worked_port(words));
        }
    }
    return record;
}

} // namespace ib_ready
