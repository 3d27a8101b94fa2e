// Parsers for the values of settings. Each throws BadValue with what it expected.
#pragma once

#include "core/settings/error.hpp"
#include "core/settings/settings.hpp"

namespace ibready {

// Splits at spaces and commas. Quotes may surround the items or the whole list.
std::vector<std::string> list_items(std::string_view text);

std::optional<bool> boolean_word(std::string_view text);
bool boolean_value(std::string_view text);
// The index of the word, whatever its letter case.
size_t keyword_value(std::string_view text, const std::vector<std::string>& words);
Duration timespan_value(std::string_view text);
Duration finite_timespan_value(std::string_view text, Duration least);
// Empty for "all".
std::optional<unsigned> count_value(std::string_view text);
uint32_t rate_value(std::string_view text);
unsigned mtu_value(std::string_view text);
uint16_t pkey_value(std::string_view text);
InterfaceRule interface_value(std::string_view text);
Peer peer_value(std::string_view text);
NeighborRule neighbor_value(std::string_view text);

// Letters, digits, the punctuation of device and host names, and wildcards.
bool is_name_pattern(std::string_view text);
// Rejects what reads as a host list, node[01-16], since as a glob it would quietly match other names.
void check_glob(std::string_view pattern);

} // namespace ibready
