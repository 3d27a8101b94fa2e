// The ways in which Ports= and Ignore= name a port.
#pragma once

#include "core/snapshot.hpp"

namespace ibready {

struct Selector {
    enum class Kind { name, pci, guid };

    // As the user wrote it.
    std::string text;
    Kind kind = Kind::name;
    std::string pattern;
    std::optional<int> port;
    uint64_t guid = 0;

    [[nodiscard]] bool is_wildcard() const;
    [[nodiscard]] bool matches(const Port& candidate) const;
    // Whatever the port number.
    [[nodiscard]] bool matches_device(const Port& candidate) const;
    [[nodiscard]] bool matches_pci(const std::string& address) const;
};

// Throws BadValue.
Selector parse_selector(std::string_view text);

bool any_matches(const std::vector<Selector>& selectors, const Port& port);

} // namespace ibready
