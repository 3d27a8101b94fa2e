#include "base/text.hpp"

#include <charconv>
#include <cstring>
#include <fnmatch.h>
#include <numeric>

namespace ib_ready {

static size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i < row.size(); ++i) {
            const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

std::string_view trim(std::string_view text) {
    const size_t first = text.find_first_not_of(whitespace);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(whitespace) - first + 1);
}

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& letter : result)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return result;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
    if (left.size() != right.size())
        return false;
    return left.empty() || strncasecmp(left.data(), right.data(), left.size()) == 0;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> pieces;
    size_t start = text.find_first_not_of(separators);
    while (start != std::string_view::npos) {
        const size_t end = text.find_first_of(separators, start);
        pieces.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return pieces;
}

std::vector<std::string_view> split_lines(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        // Any line may start with a byte order mark, since files get joined with cat.
        if (text.starts_with(byte_order_mark))
            text.remove_prefix(byte_order_mark.size());
        const size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    }
    return lines;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    std::string result;
    for (const std::string& word : words) {
        if (&word != &words.front())
            result += separator;
        result += word;
    }
    return result;
}

std::string enumerate(const std::vector<std::string>& names, size_t width) {
    std::string result;
    for (size_t i = 0; i < names.size(); ++i) {
        if (i > 0 && result.size() + names[i].size() + 2 > width)
            return result + " and " + std::to_string(names.size() - i) + " more";
        result += (i > 0 ? ", " : "") + names[i];
    }
    return result;
}

std::string printable(std::string_view text) {
    constexpr std::string_view special = "\"'`|";
    std::string result;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte >= ' ' && byte <= '~' && special.find(letter) == std::string_view::npos)
            result += letter;
        else
            result += format_text("\\x{:02x}", unsigned{byte});
    }
    return result;
}

std::string clip(std::string text, size_t width) {
    if (text.size() > width)
        text.replace(width - 3, std::string::npos, "...");
    return text;
}

std::string excerpt(std::string_view text) {
    constexpr size_t width = 64;
    return clip(printable(text.substr(0, width + 1)), width);
}

std::string wrap(std::string_view text, size_t width, size_t indent) {
    std::string result;
    while (text.size() > width) {
        const size_t space = text.rfind(' ', width);
        if (space == std::string_view::npos || space == 0)
            break;
        width -= result.empty() ? indent : 0;
        result.append(text.substr(0, space)).append("\n").append(indent, ' ');
        text.remove_prefix(space + 1);
    }
    return result.append(text).append("\n");
}

bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?[") != std::string_view::npos; }

bool glob_matches(const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

size_t glob_capacity(const std::string& pattern) {
    constexpr size_t unlimited = size_t{1} << 20U;
    size_t capacity = pattern.find_first_of("*?") == std::string::npos ? 1 : unlimited;
    for (size_t open = pattern.find('['); open != std::string::npos && capacity < unlimited;
         open = pattern.find('[', open + 1)) {
        const std::string bracket = pattern.substr(open, pattern.find(']', open) - open + 1);
        size_t choices = 0;
        for (char letter = '!'; letter <= '~'; ++letter)
            choices += glob_matches(bracket, {letter}) ? 1 : 0;
        capacity *= choices;
    }
    return capacity == 0 || capacity >= unlimited ? SIZE_MAX : capacity;
}

std::string glob_escape(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (std::string_view("*?[").find(letter) != std::string_view::npos)
            result += {'[', letter, ']'};
        else if (letter == '\\')
            result += "[\\\\]";
        else
            result += letter;
    }
    return result;
}

std::optional<uint64_t> parse_digits(std::string_view text, int base) {
    uint64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, base);
    if (error != std::errc() || stop != end)
        return std::nullopt;
    return value;
}

std::optional<uint64_t> parse_number(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X"))
        return parse_digits(text.substr(2), 16);
    return parse_digits(text);
}

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
    const std::string wanted = lower(word.substr(0, 64));
    return *std::ranges::min_element(candidates, [&](const auto& a, const auto& b) {
        return edit_distance(wanted, lower(a)) < edit_distance(wanted, lower(b));
    });
}

uint32_t fnv1a(std::string_view text) {
    uint32_t hash = 2166136261U;
    for (const char letter : text)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
    return hash;
}

} // namespace ib_ready
