// Host= and Product=, which choose the hosts that a section is for.
#include "config/sections.hpp"

namespace {

// A range in a Slurm host list. Numbers are padded to the width of the first: 08-11 contains 08, and 8-11 contains 8.
struct Range {
    uint64_t first;
    uint64_t last;
    size_t width;

    [[nodiscard]] bool contains(std::string_view digits) const {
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

// The offsets in `name` at which a number in `ranges` can end, if the number begins at an offset in `starts`.
std::set<size_t> number_ends(const std::vector<Range>& ranges, std::string_view name, const std::set<size_t>& starts) {
    std::set<size_t> ends;
    for (const size_t start : starts)
        for (size_t end = start + 1; end <= name.size() && parse_digits(name.substr(start, end - start)); ++end)
            if (std::ranges::any_of(
                    ranges, [&](const Range& range) { return range.contains(name.substr(start, end - start)); }))
                ends.insert(end);
    return ends;
}

// Matches without expanding the list, which may be huge. Always parses the whole list, so any name finds its errors.
bool host_list_contains(std::string_view list, std::string_view name) {
    // The offsets in `name` up to which the parts so far can match. Numbers vary in length, so there may be several.
    std::set<size_t> offsets{0};
    while (!list.empty()) {
        const size_t length = list.starts_with('[') ? list.find(']') + 1 : std::min(list.find('['), list.size());
        const std::string_view part = list.substr(0, length);
        list.remove_prefix(length);
        if (part.starts_with('[')) {
            offsets = number_ends(parse_ranges(part.substr(1, length - 2)), name, offsets);
            continue;
        }
        if (part.empty() ||
            lower(part).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos)
            reject_host_list();
        std::set<size_t> ends;
        for (const size_t start : offsets)
            if (name.substr(start).starts_with(part))
                ends.insert(start + length);
        offsets = std::move(ends);
    }
    return offsets.contains(name.size());
}

// Like list_items(), but a comma inside brackets does not split. Such commas are masked as NUL meanwhile.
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

// A leading ! or ^ looks like a negation, but as a glob would match nothing.
void reject_negation(std::string_view glob) {
    if (glob.starts_with('!') || glob.starts_with('^'))
        throw BadValue("a glob on what is meant; there is no negation");
}

bool host_matches(const std::string& pattern, const std::string& name) {
    return is_host_list(pattern) ? host_list_contains(pattern, name) : glob_matches(pattern, name);
}

// A product name may contain brackets, so it is also compared literally.
bool product_matches(const std::string& pattern, const std::string& name) {
    return pattern == name || glob_matches(pattern, name);
}

// A condition without patterns is met by every host.
template <typename Match> bool is_met(const std::vector<std::string>& patterns, const std::string& name, Match match) {
    return patterns.empty() ||
           std::ranges::any_of(patterns, [&](const auto& item) { return match(lower(item), lower(name)); });
}

// Tells a deliberate glob from a mistyped host list such as [001-O64]. A deliberate bracket names each character once,
// its ranges rise from digit to digit or from letter to letter, and no lone letter stands among digits.
bool is_plausible_bracket(std::string_view inside) {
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

// Why the glob is suspect whatever the host's name, or "".
std::string_view glob_flaw(std::string_view glob) {
    for (size_t at = 0; at < glob.size(); ++at) {
        if (glob[at] == '[' && glob.find(']', at) != std::string_view::npos) {
            const size_t open = std::exchange(at, glob.find(']', at));
            if (!is_plausible_bracket(glob.substr(open + 1, at - open - 1)))
                return "looks like a mistyped host list, and is taken as a glob";
        } else if (std::string_view("@+!^[]").find(glob[at]) != std::string_view::npos) {
            return "can match no host name";
        }
    }
    return "";
}

bool slurm_would_match(const std::string& glob, const std::string& name) try {
    return has_wildcard(glob) && host_list_contains(glob, name);
} catch (const BadValue&) {
    return false;
}

} // namespace

void add_hosts(Section& section, std::string_view value) {
    if (value.empty())
        section.hosts.clear();
    for (const std::string& item : host_items(value)) {
        reject_negation(item);
        if (item.size() > longest_value)
            throw BadValue(
                fmt::format("a glob of at most {} bytes, or a host list of at most {}", longest_glob, longest_value));
        if (item.find('.') != std::string::npos || (!is_host_list(item) && !is_name_pattern(item)))
            throw BadValue("short host names without the domain, as globs or host lists, such as login* gpu[01-16]");
        if (is_host_list(item))
            host_list_contains(item, ""); // throws if the list is malformed
        else
            check_glob(item);
        section.hosts.push_back(item);
    }
}

void add_product(Section& section, std::string_view value) {
    if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' ' || byte > '~'; }) ||
        value.starts_with('"') || value.starts_with('\''))
        throw BadValue("one product name or glob, in plain ASCII");
    reject_negation(value);
    check_glob_length(value);
    if (value.empty())
        section.products.clear();
    else
        section.products.emplace_back(value);
}

std::string unmet_condition(const Section& section, const HostIdentity& host) {
    if (!is_met(section.hosts, host.short_name, host_matches))
        return "Host=" + join(section.hosts, " ");
    return is_met(section.products, host.product, product_matches) ? "" : "Product=" + join(section.products, " or ");
}

std::vector<std::string> host_warnings(const std::vector<Section>& sections, const HostIdentity& host) {
    std::vector<std::string> warnings;
    if (host.is_unnamed() &&
        std::ranges::any_of(sections, [](const Section& section) { return !section.hosts.empty(); }))
        warnings.emplace_back(
            "this host has no name yet, so sections with Host= may be missed; Product= needs no name");
    for (const Section& section : sections) {
        const bool is_missed = !is_met(section.hosts, host.short_name, host_matches);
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
