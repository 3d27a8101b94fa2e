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

// Returns a list such as "a, b and 3 more", of at most about `width` bytes.
std::string enumerate(const std::vector<std::string>& names, size_t width);

// Escapes these bytes as \xNN: quotes, bytes that are not printable ASCII, and '|'. Nagios splits its input at '|'.
std::string printable(std::string_view text);
std::string clip(std::string text, size_t width);

// Escapes and shortens untrusted text for use in a message.
std::string excerpt(std::string_view text);

// Breaks the text at spaces. All lines but the first start with `indent` spaces.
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
// Parses a decimal number, or a hexadecimal number that starts with 0x.
std::optional<uint64_t> parse_number(std::string_view text);

// This hash is the same in every build, so it is safe to store.
uint32_t fnv1a(std::string_view text);

// Returns the candidate with the smallest edit distance, ignoring case. Messages use it for "did you mean".
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

} // namespace ib_ready
