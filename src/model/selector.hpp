// Ports= and Ignore= select ports by name, PCI address or GUID. This module parses and matches such selectors.
#pragma once

#include "base/error.hpp"
#include "model/snapshot.hpp"

namespace ib_ready {

// One item of Ports= or Ignore=.
struct Selector {
    enum class Kind { name, pci, guid };

    // The selector as the user wrote it.
    std::string text;
    Kind kind = Kind::name;
    std::string pattern;
    std::optional<int> port;
    uint64_t guid = 0;

    [[nodiscard]] bool is_wildcard() const;
    [[nodiscard]] bool matches(const Port& candidate) const;
    // Like matches(), but ignores the port number.
    [[nodiscard]] bool matches_device(const Port& candidate) const;
    [[nodiscard]] bool matches_pci(const std::string& address) const;
    // Whether this is a name that matches none of the ports' devices.
    [[nodiscard]] bool is_stray_name(const std::vector<Port>& ports) const;
    // Returns a fault if this name matches no RDMA device, but does match a network interface such as ib1.
    [[nodiscard]] Fault interface_fault(const std::vector<Port>& ports) const;
};

bool any_matches(const std::vector<Selector>& selectors, const Port& port);

// Throws BadValue.
Selector parse_selector(std::string_view text);

} // namespace ib_ready
