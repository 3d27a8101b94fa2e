// Host= and Product=, which choose the hosts that a section is for.
#include "config/sections.hpp"

namespace {

// Of a Slurm host list. Numbers are padded to the width of the first: 08-11 has 08, and 8-11 has 8.
struct Range {
    uint64_t first;
    uint64_t last;
    size_t width;

    [[nodiscard]] bool has(std::string_view digits) const {
        const auto number = parse_digits(digits);
        return number >= first && number <= last && digits.size() == std::max(width, std::to_string(*number).size());
    }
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

// Where in the name a number of those ranges may end, if it starts at one of `starts`.
std::set<size_t> after_number(const std::vector<Range>& ranges, std::string_view name, const std::set<size_t>& starts) {
    std::set<size_t> ends;
    for (const size_t start : starts)
        for (size_t end = start + 1; end <= name.size() && parse_digits(name.substr(start, end - start)); ++end)
            if (std::ranges::any_of(ranges,
                                    [&](const Range& range) { return range.has(name.substr(start, end - start)); }))
                ends.insert(end);
    return ends;
}

// The list is not expanded, so its size does not matter. It is checked to its end, whatever the name.
bool host_list_has(std::string_view list, std::string_view name) {
    std::set<size_t> reached{0};
    while (!list.empty()) {
        const size_t length = list.starts_with('[') ? list.find(']') + 1 : std::min(list.find('['), list.size());
        const std::string_view part = list.substr(0, length);
        list.remove_prefix(length);
        if (part.starts_with('[')) {
            reached = after_number(parse_ranges(part.substr(1, length - 2)), name, reached);
            continue;
        }
        if (part.empty() ||
            lower(part).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos)
            reject_host_list();
        std::set<size_t> ends;
        for (const size_t start : reached)
            if (name.substr(start).starts_with(part))
                ends.insert(start + length);
        reached = std::move(ends);
    }
    return reached.contains(name.size());
}

// As for any list, but a comma in brackets, and the spaces round it, split nothing.
std::vector<std::string> host_items(std::string_view value) {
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

// As a glob it would match nothing.
void refuse_negation(std::string_view glob) {
    if (glob.starts_with('!') || glob.starts_with('^'))
        throw BadValue("a glob on what is meant; there is no negation");
}

bool host_matches(const std::string& pattern, const std::string& name) {
    return is_host_list(pattern) ? host_list_has(pattern, name) : glob_matches(pattern, name);
}

// A pasted name may have brackets.
bool product_matches(const std::string& pattern, const std::string& name) {
    return pattern == name || glob_matches(pattern, name);
}

template <typename Match> bool admits(const std::vector<std::string>& patterns, const std::string& name, Match match) {
    return patterns.empty() ||
           std::ranges::any_of(patterns, [&](const std::string& one) { return match(lower(one), lower(name)); });
}

// In a glob that is meant as one, a bracket names each character once, a range rises from digit to digit or from
// letter to letter, and no lone letter stands among digits. A slip in a host list, as in [001-O64], breaks one of
// those.
bool is_sound_bracket(std::string_view inside) {
    const auto is_digit = [&](size_t at) { return std::isdigit(inside[at]) != 0; };
    const bool has_digits = inside.find_first_of("0123456789") != std::string_view::npos;
    std::set<char> named;
    for (size_t first = 0, last = 0; first < inside.size(); first = last + 1) {
        last = std::isalnum(inside[first]) != 0 && inside.substr(first + 1).starts_with('-') ? first + 2 : first;
        if (last >= inside.size() || inside[last] < inside[first] || is_digit(first) != is_digit(last))
            return false;
        if (last == first && has_digits && std::isalpha(inside[first]) != 0)
            return false;
        for (char letter = inside[first]; letter <= inside[last]; ++letter)
            if (!named.insert(letter).second)
                return false;
    }
    return !named.empty();
}

// What is wrong with a glob on every host, or nothing.
std::string_view glob_flaw(std::string_view glob) {
    for (size_t at = 0; at < glob.size(); ++at) {
        if (glob[at] == '[' && glob.find(']', at) != std::string_view::npos) {
            const size_t open = std::exchange(at, glob.find(']', at));
            if (!is_sound_bracket(glob.substr(open + 1, at - open - 1)))
                return "looks like a mistyped host list, and is taken as a glob";
        } else if (std::string_view("@+!^[]").find(glob[at]) != std::string_view::npos) {
            return "can match no host name";
        }
    }
    return "";
}

bool slurm_would_match(const std::string& glob, const std::string& name) try {
    return has_wildcard(glob) && host_list_has(glob, name);
} catch (const BadValue&) {
    return false;
}

} // namespace

void add_hosts(Section& section, std::string_view value) {
    if (value.empty())
        section.hosts.clear();
    for (const std::string& item : host_items(value)) {
        refuse_negation(item);
        if (item.size() > longest_value)
            throw BadValue(
                fmt::format("a glob of at most {} bytes, or a host list of at most {}", longest_glob, longest_value));
        if (item.find('.') != std::string::npos || (!is_host_list(item) && !is_name_pattern(item)))
            throw BadValue("short host names without the domain, as globs or host lists, such as login* gpu[01-16]");
        if (is_host_list(item))
            host_list_has(item, "");
        else
            check_glob(item);
        section.hosts.push_back(item);
    }
}

void add_product(Section& section, std::string_view value) {
    if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' ' || byte > '~'; }) ||
        value.starts_with('"') || value.starts_with('\''))
        throw BadValue("one product name or glob, in plain ASCII");
    refuse_negation(value);
    check_glob_length(value);
    if (value.empty())
        section.products.clear();
    else
        section.products.emplace_back(value);
}

std::string unmet_condition(const Section& section, const HostIdentity& host) {
    if (!admits(section.hosts, host.short_name, host_matches))
        return "Host=" + join(section.hosts, " ");
    return admits(section.products, host.product, product_matches) ? "" : "Product=" + join(section.products, " or ");
}

std::vector<std::string> host_warnings(const std::vector<Section>& sections, const HostIdentity& host) {
    std::vector<std::string> warnings;
    if (host.is_unnamed() && std::ranges::any_of(sections, [](const Section& one) { return !one.hosts.empty(); }))
        warnings.emplace_back(
            "this host has no name yet, so sections with Host= may be missed; Product= needs no name");
    for (const Section& section : sections) {
        const bool is_missed = !admits(section.hosts, host.short_name, host_matches);
        for (const std::string& item : section.hosts) {
            std::string flaw(is_host_list(item) ? "" : glob_flaw(lower(item)));
            if (is_missed && !is_host_list(item) && slurm_would_match(lower(item), lower(host.short_name)))
                flaw = "is a glob, in which brackets match one character, so it misses " + excerpt(host.short_name) +
                       "; write a lone number without brackets";
            if (!flaw.empty())
                warnings.push_back(
                    fmt::format("{}: in Host= of {}, {} {}", section.origin, section.header(), item, flaw));
        }
    }
    return warnings;
}
