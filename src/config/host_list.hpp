// This module handles Slurm's host lists, such as gpu[001-016,033] and r[1-2]n[08-11]. An invalid list throws BadValue.
#pragma once

#include "base/text.hpp"

namespace ib_ready {

// A list with more names than this is not expanded.
inline constexpr size_t most_hosts = 100'000;

// Splits at spaces, and at commas outside brackets.
std::vector<std::string> host_items(std::string_view value);

// The following functions take one item from host_items().
bool host_list_contains(std::string_view list, std::string_view name);
// Returns a double, because the number may overflow any integer type.
double host_list_size(std::string_view list);
std::vector<std::string> expand_host_list(std::string_view list);

// A short list that expands to these names.
std::string fold_hosts(const std::vector<std::string>& names);

} // namespace ib_ready
