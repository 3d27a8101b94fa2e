#include "diag/table.hpp"

#include <array>
#include <numeric>

namespace ib_ready {

std::string render_table(const std::vector<Row>& rows, bool use_colour) {
    std::vector<size_t> widths;
    for (const Row& row : rows) {
        widths.resize(std::max(widths.size(), row.cells.size()));
        for (size_t i = 0; i < row.cells.size(); ++i)
            widths[i] = std::max(widths[i], printable(row.cells[i]).size());
    }
    const size_t roomy = std::accumulate(widths.begin(), widths.end(), 2 * widths.size());
    const size_t gap = roomy <= screen_width + 2 ? 2 : 1;

    std::string text;
    for (const Row& row : rows) {
        std::string line;
        size_t column = 0;
        for (size_t i = 0; i < row.cells.size(); ++i) {
            line.resize(column, ' ');
            line += printable(row.cells[i]);
            column += widths[i] + gap;
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += paint(line, row.colour, use_colour) + "\n";
    }
    return text;
}

std::string paint(const std::string& text, Colour colour, bool use_colour) {
    constexpr std::array codes{"", "\033[32m", "\033[31m", "\033[2m"};
    if (!use_colour || colour == Colour::plain)
        return text;
    return codes.at(static_cast<size_t>(colour)) + text + "\033[0m";
}

} // namespace ib_ready
