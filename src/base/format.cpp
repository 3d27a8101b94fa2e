// Meson compiles this file alone with FMT_HEADER_ONLY, so that nodes need no libfmt.
#include "base/format.hpp"

#include <fmt/format.h>

namespace ib_ready {

std::string format_packed(fmt::string_view pattern, fmt::format_args values) { return fmt::vformat(pattern, values); }

} // namespace ib_ready
