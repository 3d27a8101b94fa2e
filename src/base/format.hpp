// This module formats text with the fmt library. Use format_text() in place of fmt::format().
//
// Only format.cpp compiles fmt's implementation, which takes seconds. Other files see only the small fmt/core.h.
#pragma once

#include <fmt/core.h>
#include <string>

namespace ib_ready {

// From version 8 on, fmt checks the pattern at compile time.
#if FMT_VERSION >= 80000
template <typename... Values> using FormatPattern = fmt::format_string<const Values&...>;
#else
template <typename... Values> using FormatPattern = fmt::string_view;
#endif

std::string format_packed(fmt::string_view pattern, fmt::format_args values);

template <typename... Values> std::string format_text(FormatPattern<Values...> pattern, const Values&... values) {
    return format_packed(pattern, fmt::make_format_args(values...));
}

} // namespace ib_ready
