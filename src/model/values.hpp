// This module parses the values of settings. An invalid value throws BadValue, which says what was expected.
#pragma once

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace ib_ready {

inline constexpr size_t longest_glob = 256, longest_value = 4096;

bool boolean_value(std::string_view text);
// The index of `text` in `words`, ignoring case.
size_t keyword_value(std::string_view text, const std::vector<std::string>& words);
Duration timespan_value(std::string_view text);
Duration finite_timespan_value(std::string_view text, Duration least);
// A name without a type gets ".service", as in systemctl.
std::string unit_value(std::string_view text);
// Splits at spaces and commas. Quotes may surround the items or the whole list.
std::vector<std::string> list_items(std::string_view text);
// The length of a glob is limited, because the time to match it is quadratic.
void check_glob_length(std::string_view pattern);
// Whether the pattern is a Slurm host list and not a glob. A host list has a comma or a range such as 01-16 in
// brackets.
bool is_host_list(std::string_view pattern);
// Checks the length and the brackets. Rejects a host list, which as a glob would silently match other names.
void check_glob(std::string_view pattern);

std::optional<bool> boolean_word(std::string_view text);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
// Whether the text has only letters, digits, wildcards and the punctuation of device and host names.
bool is_name_pattern(std::string_view text);

} // namespace ib_ready
