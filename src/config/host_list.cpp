#include "config/host_list.hpp"

#include "model/settings.hpp"
#include "model/values.hpp"

namespace ib_ready {

namespace {

constexpr const char* digit_letters = "0123456789";

// Numbers are padded to the width of the first: 08-11 contains 08, and 8-11 contains 8.
struct Range {
    uint64_t first;
    uint64_t last;
    size_t width;

    [[nodiscard]] std::string padded(uint64_t number) const { return format_text("{:0{}}", number, width); }
    [[nodiscard]] bool contains(std::string_view digits) const {
        const auto number = parse_digits(digits);
        return number >= first && number <= last && digits.size() == std::max(width, std::to_string(*number).size());
    }
};

// One part of a host list. It is either plain text, or the ranges in one pair of brackets.
struct Part {
    std::string_view text{};
    std::vector<Range> ranges{};
};

[[noreturn]] void reject_host_list() {
    throw BadValue("a host list of rising numbers and without wildcards, such as gpu[001-016,033]");
}

std::vector<Range> parse_ranges(std::string_view text) {
    std::vector<Range> ranges;
    for (const std::string& item : split(text, ",")) {
        const size_t dash = item.find('-');
        const auto first = parse_digits(item.substr(0, dash));
        const auto last = dash == std::string::npos ? first : parse_digits(item.substr(dash + 1));
        if (!first || !last || *last < *first)
            reject_host_list();
        ranges.push_back({*first, *last, std::min(dash, item.size())});
    }
    if (ranges.empty())
        reject_host_list();
    return ranges;
}

std::vector<Part> parse_host_list(std::string_view list) {
    std::vector<Part> parts;
    while (!list.empty()) {
        const size_t length = list.starts_with('[') ? list.find(']') + 1 : std::min(list.find('['), list.size());
        const std::string_view text = list.substr(0, length);
        list.remove_prefix(length);
        if (text.starts_with('['))
            parts.push_back({.ranges = parse_ranges(text.substr(1, length - 2))});
        else if (!text.empty() &&
                 lower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos)
            parts.push_back({.text = text});
        else
            reject_host_list();
    }
    return parts;
}

// The offsets in `name` at which the part can end, if it begins at an offset in `starts`.
std::set<size_t> part_ends(const Part& part, std::string_view name, const std::set<size_t>& starts) {
    std::set<size_t> ends;
    for (const size_t start : starts) {
        if (part.ranges.empty() && name.substr(start).starts_with(part.text))
            ends.insert(start + part.text.size());
        for (size_t end = start + 1; end <= name.size() && parse_digits(name.substr(start, end - start)); ++end)
            if (std::ranges::any_of(
                    part.ranges, [&](const Range& range) { return range.contains(name.substr(start, end - start)); }))
                ends.insert(end);
    }
    return ends;
}

// Returns "7" for a single number, or else text such as "[08-11,14]".
std::string fold_numbers(std::vector<std::string> numbers) {
    std::ranges::sort(numbers, {}, [](const std::string& digits) { return std::pair(digits.size(), digits); });
    std::vector<std::string> ranges;
    for (size_t first = 0, last = 0; first < numbers.size(); last = ++first) {
        const auto follows = [&](const std::string& digits) {
            const auto before = parse_digits(numbers[last]);
            return before && Range{*before + 1, *before + 1, numbers[first].size()}.contains(digits);
        };
        while (last + 1 < numbers.size() && follows(numbers[last + 1]))
            ++last;
        ranges.push_back(numbers[first] + (last > first ? "-" + numbers[last] : ""));
        first = last;
    }
    return numbers.size() == 1 ? numbers.front() : "[" + join(ranges, ",") + "]";
}

} // namespace

std::vector<std::string> host_items(std::string_view value) {
    // Commas inside brackets are replaced by NUL until the value has been split.
    std::string text;
    bool in_brackets = false;
    for (const char letter : value) {
        in_brackets = letter == '[' || (in_brackets && letter != ']');
        if (!in_brackets || letter != ' ' || !text.ends_with('\0'))
            text += in_brackets && letter == ',' ? '\0' : letter;
    }
    std::vector<std::string> items = list_items(text);
    for (std::string& item : items)
        std::ranges::replace(item, '\0', ',');
    return items;
}

// Does not expand the list, which may be huge.
bool host_list_contains(std::string_view list, std::string_view name) {
    // The offsets in `name` up to which the parts so far can match. Numbers vary in length, so there may be several.
    std::set<size_t> offsets{0};
    for (const Part& part : parse_host_list(list))
        offsets = part_ends(part, name, offsets);
    return offsets.contains(name.size());
}

double host_list_size(std::string_view list) {
    double size = 1;
    for (const Part& part : parse_host_list(list)) {
        double numbers = 0;
        for (const Range& range : part.ranges)
            numbers += static_cast<double>(range.last - range.first) + 1;
        size *= std::max(numbers, 1.0);
    }
    return size;
}

std::vector<std::string> expand_host_list(std::string_view list) {
    std::vector<std::string> names{""};
    for (const Part& part : parse_host_list(list)) {
        for (const std::string& start : std::exchange(names, {})) {
            if (part.ranges.empty())
                names.push_back(start + std::string(part.text));
            for (const Range& range : part.ranges)
                for (uint64_t step = 0; step <= range.last - range.first; ++step)
                    names.push_back(start + range.padded(range.first + step));
        }
    }
    return names;
}

std::string fold_hosts(const std::vector<std::string>& names) {
    // Each pass folds the last number of each head, and moves it to the tail.
    using HeadAndTail = std::pair<std::string, std::string>;
    std::vector<HeadAndTail> unfolded;
    unfolded.reserve(names.size());
    for (const std::string& name : names)
        unfolded.emplace_back(name, "");
    std::set<std::string> folded;
    while (!unfolded.empty()) {
        std::map<HeadAndTail, std::vector<std::string>> numbers;
        for (const auto& [head, tail] : std::exchange(unfolded, {})) {
            const size_t end = head.find_last_of(digit_letters) + 1;
            if (end == 0) {
                folded.insert(head + tail);
                continue;
            }
            const size_t start = head.find_last_not_of(digit_letters, end - 1) + 1;
            numbers[{head.substr(0, start), head.substr(end) + tail}].push_back(head.substr(start, end - start));
        }
        for (const auto& [around, digits] : numbers)
            unfolded.emplace_back(around.first, fold_numbers(digits) + around.second);
    }
    return join({folded.begin(), folded.end()}, ",");
}

} // namespace ib_ready
