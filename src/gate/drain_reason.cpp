#include "gate/drain_reason.hpp"

#include "gate/worked_ports.hpp"
#include "model/sysfs_values.hpp"

namespace ib_ready {

namespace {

// Returns the 8 of "(7/8 ports ready)", or 0 if there is no count. An unproven count gives at most 1.
size_t proven_count(const std::string& reason) {
    constexpr uint64_t largest = 256;
    const size_t end = reason.rfind(ready_count_words);
    const size_t slash = reason.rfind('/', end);
    if (end == std::string::npos || slash == std::string::npos)
        return 0;
    const uint64_t count = parse_digits(reason.substr(slash + 1, end - slash - 1)).value_or(0);
    return std::min(count, reason.find(unproven_count_words) == std::string::npos ? largest : 1);
}

Port absent_port(const std::string& device, int number) {
    return {.device = device, .number = number, .adapter = device, .pci = is_pci_address(device) ? device : ""};
}

// The reason of a port that is gone also has its address: "too-few-ports: mlx5_0:1 at 0000:10:00.0 has worked".
// Firmware may give that address to another card at the next boot. So the lost port gets the address only if no other
// InfiniBand port has it. An Ethernet port there may be the lost card itself.
void take_address(Port& first_port, const Snapshot& snapshot, const std::vector<std::string>& words) {
    const bool has_address =
        words.size() > 3 && words[1] == first_port.name() && words[2] == address_word && is_pci_address(words[3]);
    const auto uses_address = [&](const Port& port) { return port.is_infiniband() && port.pci == words[3]; };
    if (has_address && std::ranges::none_of(snapshot.ports, uses_address))
        first_port.adapter = first_port.pci = words[3];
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
            take_address(named.emplace_back(absent_port(word.substr(0, colon), static_cast<int>(number))), snapshot,
                         words);
        else if (word == words.at(1) && is_pci_address(word))
            named.push_back(absent_port(word, 1));
    }
    return named;
}

// An adapter without a driver has no port name. If such adapters explain all missing ports, an absent name belongs to
// one of them, and must not count as one more port.
void drop_names_of_pending_adapters(std::vector<Port>& named, const Snapshot& snapshot, size_t count) {
    const auto present = static_cast<size_t>(std::ranges::count_if(snapshot.ports, &Port::counted));
    if (snapshot.pending.empty() || present + snapshot.pending.size() < count)
        return;
    std::erase_if(named, [&](const Port& port) {
        return port.pci.empty() && std::ranges::count(snapshot.ports, port.name(), &Port::name) == 0;
    });
}

// Returns the candidates for the `count` expected ports, with the most likely first.
std::vector<Port> likely_ports(const Snapshot& snapshot, const std::vector<Port>& named, size_t count) {
    std::vector<Port> likely = named;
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

// Returns the group whose ports the reason counts, or null if the settings no longer have it.
const Group* group_of(const std::string& reason, const Settings& settings) {
    const bool names_group = reason.find(group_words) != std::string::npos;
    for (const Group& group : settings.groups)
        if (group.name.empty() ? !names_group
                               : reason.find(format_text("{}{} (", group_words, group.name)) != std::string::npos)
            return &group;
    return nullptr;
}

// A wildcard in Ports= does not miss a port that is gone, and ports outside the group make up for it in the record. So
// this adds such ports to the record, until the group has `count` ports.
void expect_lost_members(std::vector<Port>& worked, const Group& group, const Snapshot& snapshot,
                         const std::vector<Port>& named, size_t count) {
    std::set<std::string> members;
    for (const Port& port : snapshot.ports)
        if (port.is_infiniband() && group.contains(port))
            members.insert(port.name());
    for (const Port& port : worked)
        if (port.past.expected && group.contains(port))
            members.insert(port.name());
    for (const Port& port : named) {
        // The reason also names the selectors that match nothing. They may be typing errors.
        const bool is_selector = std::ranges::count(group.ports, port.name(), &Selector::text) > 0;
        if (members.size() < count && !is_selector && any_matches(group.ports, port) &&
            members.insert(port.name()).second)
            expect(worked, port);
    }
}

// The reason describes only its first port. The other ports that it names may have other faults and other rates.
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
        reason += unproven_count_words;
    if (!assessment.settings_error.empty())
        reason += "; decided while the settings are invalid";
    return reason;
}

std::vector<Port> with_ports_of_reason(const Snapshot& snapshot, const Settings& settings, std::vector<Port> worked,
                                       const std::string& reason) {
    const size_t count = proven_count(reason);
    const std::vector<std::string> words = split(reason, " ,;\n");
    if (count == 0 || ignores_every_port(snapshot))
        return worked;

    std::vector<Port> named = named_ports(snapshot, words);
    drop_names_of_pending_adapters(named, snapshot, count);
    if (const Group* group = group_of(reason, settings))
        expect_lost_members(worked, *group, snapshot, named, count);
    for (const Port& port : likely_ports(snapshot, named, count))
        if (count_expected(worked) < count)
            expect(worked, port);
    for (Port& port : worked)
        if (words.size() > 1 && words[1] == port.name())
            restore_track_record(port.past, reason);
    return worked;
}

} // namespace ib_ready
