#include "model/selector.hpp"

#include "model/sysfs_values.hpp"
#include "model/values.hpp"

namespace ib_ready {

[[noreturn]] static void reject_selector() {
    throw BadValue("selectors such as mlx5_0, mlx5_0:1, mlx5_*, pci:0000:1a:00.0 or guid:0x0002c90300001234");
}

// Moves a trailing ":PORT" from the pattern to `port`. The search for the colon starts at `from`.
static void take_port_number(Selector& selector, size_t from) {
    const size_t colon = selector.pattern.find(':', from);
    if (colon == std::string::npos)
        return;
    const std::string number = selector.pattern.substr(colon + 1);
    selector.pattern.resize(colon);
    if (number == "*")
        return;
    const auto port = parse_digits(number);
    if (!port || *port < 1 || *port > 255)
        throw BadValue("a port number from 1 to 255 after the colon");
    selector.port = static_cast<int>(*port);
}

static void parse_pci_selector(Selector& selector) {
    take_port_number(selector, selector.pattern.find('.'));
    // lspci leaves out domain 0.
    if (glob_matches("[0-9a-f][0-9a-f]:*", selector.pattern) && split(selector.pattern, ":").size() == 2)
        selector.pattern.insert(0, "0000:");
    const bool valid = has_wildcard(selector.pattern)
                           ? selector.pattern.find_first_not_of("0123456789abcdef:.*?[]!-") == std::string::npos
                           : is_pci_address(selector.pattern);
    if (!valid)
        throw BadValue("a PCI address such as pci:0000:1a:00.0");
}

bool Selector::is_wildcard() const { return has_wildcard(pattern); }

bool Selector::matches(const Port& candidate) const {
    return (!port || *port == candidate.number) && matches_device(candidate);
}

bool Selector::matches_device(const Port& candidate) const {
    if (kind == Kind::guid)
        return candidate.guid == guid || candidate.node_guid == guid;
    return kind == Kind::pci ? matches_pci(candidate.pci) : glob_matches(pattern, candidate.device);
}

bool Selector::matches_pci(const std::string& address) const {
    return kind == Kind::pci && !address.empty() && glob_matches(pattern, address);
}

bool Selector::is_stray_name(const std::vector<Port>& ports) const {
    return kind == Kind::name && std::ranges::none_of(ports, [&](const Port& one) { return matches_device(one); });
}

Fault Selector::interface_fault(const std::vector<Port>& ports) const {
    if (!is_stray_name(ports))
        return {};
    for (const Port& candidate : ports)
        for (const std::string& name : candidate.interface_names)
            if (glob_matches(pattern, name))
                return fault_about(name, Reason::no_adapter, "is a network interface, of port " + candidate.name(),
                                   "name the port in Ports=, not its interface");
    return {};
}

Selector parse_selector(std::string_view text) {
    check_glob_length(text);
    Selector selector;
    selector.text = text;
    const std::string lowered = lower(text);
    if (lowered.starts_with("guid:")) {
        const auto guid = parse_guid(lowered.substr(5));
        if (!guid || *guid == 0)
            throw BadValue("a GUID such as guid:0x0002c90300001234");
        selector.kind = Selector::Kind::guid;
        selector.guid = *guid;
        return selector;
    }
    if (lowered.starts_with("pci:")) {
        selector.kind = Selector::Kind::pci;
        selector.pattern = lowered.substr(4);
        parse_pci_selector(selector);
    } else {
        // A PCI address or a GUID without its prefix would be taken for a device name, and match nothing.
        if (lowered.starts_with("0x") || lowered.starts_with('!') || split(lowered, ":").size() > 2)
            reject_selector();
        selector.pattern = text;
        take_port_number(selector, 0);
        if (!is_name_pattern(selector.pattern))
            reject_selector();
    }
    check_glob(selector.pattern);
    return selector;
}

bool any_matches(const std::vector<Selector>& selectors, const Port& port) {
    return std::ranges::any_of(selectors, [&](const Selector& selector) { return selector.matches(port); });
}

} // namespace ib_ready
