// This module has the string functions that the parsers and the output formats share.
#pragma once

#include "base/format.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ib_ready {

inline constexpr std::string_view whitespace = " \t\r\n";

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);

// Empty pieces are dropped.
std::vector<std::string> split(std::string_view text, std::string_view separators);
// The lines of a text file, including the empty ones. A line ends with LF, CR or both. Byte order marks are dropped.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& words, std::string_view separator);

// "a, b and 3 more", about `width` bytes long at most.
std::string enumerate(const std::vector<std::string>& names, size_t width);

// Escapes as \xNN every byte that is not printable ASCII, quotes, and '|', at which Nagios splits its input.
std::string printable(std::string_view text);
std::string clip(std::string text, size_t width);

// Untrusted text, escaped and clipped for use in a message.
std::string excerpt(std::string_view text);

// Breaks at spaces; later lines start with `indent` spaces.
std::string wrap(std::string_view text, size_t width, size_t indent);

template <typename Item> void append(std::vector<Item>& items, const std::vector<Item>& more) {
    items.insert(items.end(), more.begin(), more.end());
}

bool has_wildcard(std::string_view pattern);
bool glob_matches(const std::string& pattern, const std::string& text);
// How many names a glob can match, or SIZE_MAX if it has * or ?.
size_t glob_capacity(const std::string& pattern);
std::string glob_escape(std::string_view text);

// Fails unless the whole text is digits.
std::optional<uint64_t> parse_digits(std::string_view text, int base = 10);
// Decimal, or hexadecimal after 0x.
std::optional<uint64_t> parse_number(std::string_view text);

// A hash that is the same in every build, and so may be stored.
uint32_t fnv1a(std::string_view text);

// For "did you mean": the candidate with the smallest edit distance, ignoring case.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

} // namespace ib_ready
