#include "gate/drain_reason.hpp"

#include "gate/worked_ports.hpp"
#include "model/sysfs_values.hpp"

namespace ib_ready {

namespace {

// This marks a line whose count comes only from the settings. The count must not enter the record, because the settings
// may be a mistake.
constexpr std::string_view unproven_count = "; more ports are required than have worked here";

// Returns the 8 of "(7/8 ports ready)", or 0 if there is no count. An unproven count gives at most 1.
size_t proven_count(const std::string& reason) {
    constexpr uint64_t largest = 256;
    const size_t end = reason.rfind(ready_count_words);
    const size_t slash = reason.rfind('/', end);
    if (end == std::string::npos || slash == std::string::npos)
        return 0;
    const uint64_t count = parse_digits(reason.substr(slash + 1, end - slash - 1)).value_or(0);
    return std::min(count, reason.find(unproven_count) == std::string::npos ? largest : 1);
}

Port absent_port(const std::string& device, int number) {
    return {.device = device, .number = number, .adapter = device, .pci = is_pci_address(device) ? device : ""};
}

// Returns the ports that the reason names, including absent ones. The second word may be an adapter's PCI address.
std::vector<Port> named_ports(const Snapshot& snapshot, const std::vector<std::string>& words) {
    std::vector<Port> named;
    for (const std::string& word : words) {
        const size_t colon = word.rfind(':');
        const uint64_t number = parse_digits(word.substr(colon + 1)).value_or(UINT64_MAX);
        if (const auto port = std::ranges::find(snapshot.ports, word, &Port::name); port != snapshot.ports.end())
            named.push_back(*port);
        else if (colon > 0 && colon != std::string::npos && number <= UINT8_MAX)
            named.push_back(absent_port(word.substr(0, colon), static_cast<int>(number)));
        else if (word == words.at(1) && is_pci_address(word))
            named.push_back(absent_port(word, 1));
    }
    return named;
}

// Returns the candidates for the `count` expected ports, with the most likely first.
std::vector<Port> likely_ports(const Snapshot& snapshot, const std::vector<std::string>& words, size_t count) {
    std::vector<Port> likely = named_ports(snapshot, words);
    // Every host needs at least one port, so a count of 1 says nothing about ports that are not named.
    if (count == 1)
        return likely;
    for (const bool has_link : {true, false})
        for (const Port& port : snapshot.ports)
            if (port.counted() && port.reading.link.is_physically_down() != has_link)
                likely.push_back(port);
    for (const PendingAdapter& adapter : snapshot.pending)
        likely.push_back(absent_port(adapter.name, 1));
    for (size_t number = 1; number <= count; ++number)
        likely.push_back(absent_port("unknown", static_cast<int>(number)));
    return likely;
}

bool ignores_every_port(const Snapshot& snapshot) {
    return std::ranges::none_of(snapshot.ports, &Port::counted) &&
           std::ranges::count(snapshot.ports, Role::ignored, &Port::role) > 0;
}

void expect(std::vector<Port>& worked, const Port& port) {
    const auto known = std::ranges::find(worked, port.id(), &Port::id);
    (known == worked.end() ? worked.emplace_back(port) : *known).past.expected = true;
}

void restore_track_record(TrackRecord& past, const std::string& reason) {
    past.had_verbs_node |= reason.starts_with(reason_code(Reason::no_verbs));
    if (const size_t at = reason.find(earlier_rate_words); at != std::string::npos)
        past.best_mbps =
            std::max(past.best_mbps, parse_thousandths(reason.substr(at + earlier_rate_words.size())).value_or(0));
}

} // namespace

std::string drain_reason(const Assessment& assessment, const Snapshot& snapshot) {
    std::string reason = assessment.line();
    if (assessment.passes())
        return reason;
    if (assessment.cause.wanted_ports > std::max<size_t>(snapshot.expected_ports, 1))
        reason += unproven_count;
    if (!assessment.settings_error.empty())
        reason += "; decided while the settings are invalid";
    return reason;
}

std::vector<Port> with_ports_of_reason(const Snapshot& snapshot, std::vector<Port> worked, const std::string& reason) {
    const size_t count = proven_count(reason);
    const std::vector<std::string> words = split(reason, " ,;\n");
    if (count == 0 || ignores_every_port(snapshot))
        return worked;

    // The count may be that of one group. Ports outside the group must not make up for a port that is gone.
    const bool is_of_group = reason.find(group_words) != std::string::npos || count_expected(worked) > count;
    if (is_of_group && reason.starts_with(reason_code(Reason::too_few_ports)))
        for (const Port& port : named_ports(snapshot, words))
            if (std::ranges::count(snapshot.ports, port.id(), &Port::id) == 0)
                expect(worked, port);
    for (const Port& port : likely_ports(snapshot, words, count))
        if (count_expected(worked) < count)
            expect(worked, port);
    // The line describes only its first port. The other ports that it names probably have the same fault.
    for (Port& port : worked)
        if (std::ranges::count(words, port.name()) > 0)
            restore_track_record(port.past, reason);
    return worked;
}

} // namespace ib_ready
