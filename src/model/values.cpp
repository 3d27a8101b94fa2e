#include "model/values.hpp"

namespace ib_ready {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

std::vector<std::string> list_items(std::string_view text) {
    for (const char quote : {'"', '\''})
        if (std::ranges::count(text, quote) % 2 != 0)
            throw BadValue("a closing quote");
    return split(text, " \t,\"'");
}

std::optional<bool> boolean_word(std::string_view text) {
    const std::string word = lower(text);
    if (is_one_of(word, {"yes", "y", "true", "t", "on", "1"}))
        return true;
    if (is_one_of(word, {"no", "n", "false", "f", "off", "0"}))
        return false;
    return std::nullopt;
}

bool boolean_value(std::string_view text) {
    const auto value = boolean_word(text);
    if (!value)
        throw BadValue("yes or no");
    return *value;
}

size_t keyword_value(std::string_view text, const std::vector<std::string>& words) {
    const auto found = std::ranges::find(words, lower(text));
    if (found == words.end())
        throw BadValue("one of " + join(words, ", "));
    return static_cast<size_t>(found - words.begin());
}

Duration timespan_value(std::string_view text) {
    const auto span = parse_timespan(text);
    if (!span)
        throw BadValue("a time span such as 90, 90s or 1min 30s");
    return *span;
}

Duration finite_timespan_value(std::string_view text, Duration least) {
    const Duration span = timespan_value(text);
    if (span == forever)
        throw BadValue("a finite time span");
    if (span < least)
        throw BadValue("a time span of at least " + format_timespan(least));
    return span;
}

std::string unit_value(std::string_view text) {
    if (text.empty() ||
        lower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.-:@\\") != std::string::npos)
        throw BadValue("unit names such as lnet.service, or mnt-home.mount for /mnt/home");
    const bool has_type =
        is_one_of(text.substr(std::min(text.rfind('.'), text.size())),
                  {".service", ".mount", ".automount", ".socket", ".target", ".swap", ".path", ".timer"});
    return std::string(text) + (has_type ? "" : ".service");
}

bool is_name_pattern(std::string_view text) {
    return !text.empty() &&
           lower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.-+@*?[]!^") == std::string::npos;
}

void check_glob_length(std::string_view pattern) {
    if (pattern.size() > longest_glob)
        throw BadValue(format_text("a name or glob of at most {} bytes", longest_glob));
}

bool is_host_list(std::string_view pattern) {
    for (size_t open = pattern.find('['); open != std::string::npos; open = pattern.find('[', open + 1)) {
        const std::string_view inside = pattern.substr(open + 1, pattern.find(']', open) - open - 1);
        const auto ends = split(inside, "-");
        if (inside.find(',') != std::string::npos ||
            (ends.size() == 2 && parse_digits(ends[0]) && parse_digits(ends[1]) && ends[1].size() > 1))
            return true;
    }
    return false;
}

void check_glob(std::string_view pattern) {
    check_glob_length(pattern);
    if (std::ranges::count(pattern, '[') != std::ranges::count(pattern, ']'))
        throw BadValue("a glob with matching brackets and no comma in them, such as name[1-4]");
    if (is_host_list(pattern))
        throw BadValue("a glob, in which brackets match one character: for mlx5_[0-11] write mlx5_[0-9] mlx5_1[01]");
}

} // namespace ib_ready
