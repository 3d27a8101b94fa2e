// This module prints aligned and coloured text for a terminal.
#pragma once

#include "base/text.hpp"

namespace ib_ready {

inline constexpr size_t screen_width = 100;

enum class Colour { plain, good, bad, muted };

struct Row {
    std::vector<std::string> cells;
    Colour colour = Colour::plain;
};

// Aligns the cells in columns. Cells may hold any bytes, and are escaped here.
std::string render_table(const std::vector<Row>& rows, bool use_colour);

std::string paint(const std::string& text, Colour colour, bool use_colour);

} // namespace ib_ready
