// Aligned columns for people.
#pragma once

#include <string>
#include <vector>

namespace ibready {

inline constexpr size_t screen_width = 100;

enum class Colour { plain, good, bad, muted };

struct Row {
    std::vector<std::string> cells;
    Colour colour = Colour::plain;
};

// Cells may hold any bytes; they are made printable here.
std::string render_table(const std::vector<Row>& rows, bool use_colour);

std::string paint(const std::string& text, Colour colour, bool use_colour);

} // namespace ibready
