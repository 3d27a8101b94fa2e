#include "core/settings/values.hpp"

#include "core/parse/sysfs_values.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace ibready {
namespace {

constexpr uint64_t highest_unicast_lid = 0xBFFF;

bool is_one_of(const std::string& word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

void check_specifiers(std::string_view pattern) {
    for (size_t at = pattern.find('%'); at != std::string_view::npos; at = pattern.find('%', at + 2))
        if (!is_one_of(std::string(pattern.substr(at, 2)), {"%H", "%d", "%%"}))
            throw BadValue("%H, %d or %% where there is a percent sign");
}

} // namespace

std::vector<std::string> list_items(std::string_view text) {
    for (const char quote : {'"', '\''})
        if (std::count(text.begin(), text.end(), quote) % 2 != 0)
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
    const auto found = std::find(words.begin(), words.end(), lower(text));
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

std::optional<unsigned> count_value(std::string_view text) {
    if (equal_ignoring_case(text, "all"))
        return std::nullopt;
    const auto count = parse_digits(text);
    if (!count || *count < 1 || *count > 65535)
        throw BadValue("a number from 1 to 65535, or all");
    return static_cast<unsigned>(*count);
}

uint32_t rate_value(std::string_view text) {
    static const std::map<std::string, uint32_t> named{
        {"sdr", 10},  {"ddr", 20},     {"qdr", 40},  {"fdr10", 40},   {"fdr", 56},  {"edr", 100},
        {"hdr", 200}, {"hdr100", 100}, {"ndr", 400}, {"ndr200", 200}, {"xdr", 800},
    };
    const std::string word = lower(text);
    if (named.contains(word))
        return named.at(word) * 1000;
    const size_t end = std::min(word.find_first_not_of("0123456789."), word.size());
    const auto mbps = parse_thousandths(word.substr(0, end));
    const std::string unit(trim(std::string_view(word).substr(end)));
    if (!mbps || *mbps == 0 || !is_one_of(unit, {"", "g", "gb", "gbit", "gbps", "gb/s", "gb/sec", "gbit/s"}))
        throw BadValue("Gb/s such as 200, 200G or 200 Gb/s, or a name from SDR to XDR");
    return *mbps;
}

unsigned mtu_value(std::string_view text) {
    const bool kibibytes = lower(text).ends_with('k');
    const uint64_t number = parse_digits(text.substr(0, text.size() - (kibibytes ? 1 : 0))).value_or(0);
    for (unsigned mtu = 256; mtu <= 4096; mtu *= 2)
        if (number > 0 && number == (kibibytes ? mtu / 1024 : mtu))
            return mtu;
    throw BadValue("256, 512, 1024, 2048 or 4096 (for IPoIB, use Interface=NAME:mtu=N)");
}

uint16_t pkey_value(std::string_view text) {
    // Tools disagree on whether a bare 8012 is decimal, so it is not guessed.
    const uint64_t pkey = lower(text).starts_with("0x") ? parse_number(text).value_or(0) : 0;
    if (pkey > 0xFFFF || (pkey & 0x7FFFU) == 0)
        throw BadValue("partition keys in hexadecimal with 0x, such as 0x8012, and not 0x0000 or 0x8000");
    return static_cast<uint16_t>(pkey);
}

InterfaceRule interface_value(std::string_view text) {
    const std::string expected = "interface names, each with an optional :carrier or :mtu=N, such as ib0:mtu=4092";
    const std::vector<std::string> parts = split(text, ":");
    if (parts.empty() || text.starts_with(':') || parts[0].size() > 127 || parts[0].starts_with('.') ||
        !is_name_pattern(parts[0]) || has_wildcard(parts[0]))
        throw BadValue(expected);
    InterfaceRule rule{parts[0]};
    for (size_t i = 1; i < parts.size(); ++i) {
        const std::string option = lower(parts[i]);
        const uint64_t mtu = option.starts_with("mtu=") ? parse_digits(option.substr(4)).value_or(0) : 0;
        if (option == "carrier")
            rule.needs_address = false;
        else if (mtu > 0 && mtu <= 65535)
            rule.min_mtu = static_cast<unsigned>(mtu);
        else
            throw BadValue(expected);
    }
    return rule;
}

Peer peer_value(std::string_view text) {
    const std::string word = lower(text);
    const bool says_lid = word.starts_with("lid:");
    const bool says_guid = word.starts_with("guid:");
    const std::string value = says_lid || says_guid ? word.substr(word.find(':') + 1) : word;
    // A GUID's leading zeros tell it from a LID.
    const bool is_guid = says_guid || (!says_lid && value.size() > std::string_view("0x0000").size());
    const uint64_t number = (is_guid ? parse_guid(value) : parse_number(value)).value_or(0);
    if (number == 0 || (!is_guid && number > highest_unicast_lid))
        throw BadValue("LIDs from 1 to 49151, or port GUIDs such as 0x0002c90300001234");
    return {is_guid, number};
}

NeighborRule neighbor_value(std::string_view text) {
    NeighborRule rule;
    const size_t bracket = text.rfind('[');
    if (bracket != std::string_view::npos && text.ends_with(']')) {
        if (const auto port = parse_digits(text.substr(bracket + 1, text.size() - bracket - 2))) {
            if (*port < 1 || *port > 255)
                throw BadValue("a port from 1 to 255 in the brackets");
            rule.port = static_cast<int>(*port);
            text = trim(text.substr(0, bracket));
        }
    }
    if (text.size() >= 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front())
        text = text.substr(1, text.size() - 2);
    check_specifiers(text);
    rule.pattern = text.empty() ? "*" : text;
    const std::string word = lower(text);
    if (word.starts_with("0x") || word.starts_with("guid:")) {
        rule.guid = parse_guid(word.starts_with("0x") ? word : word.substr(5));
        if (!rule.guid)
            throw BadValue("a GUID such as 0x0002c90300001234, or a glob on the description");
    }
    return rule;
}

bool is_name_pattern(std::string_view text) {
    return !text.empty() &&
           lower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.-+@*?[]!^") == std::string::npos;
}

void check_glob(std::string_view pattern) {
    const std::string text(pattern);
    if (std::count(text.begin(), text.end(), '[') != std::count(text.begin(), text.end(), ']'))
        throw BadValue("a glob with matching brackets and no comma in them, such as node[1-4]");
    for (size_t open = text.find('['); open != std::string::npos; open = text.find('[', open + 1)) {
        const auto ends = split(pattern.substr(open + 1, text.find(']', open) - open - 1), "-");
        if (ends.size() == 2 && parse_digits(ends[0]) && parse_digits(ends[1]) && ends[1].size() > 1)
            throw BadValue("a glob, in which brackets match one character: for node[01-16] write "
                           "node0[1-9] node1[0-6]");
    }
}

} // namespace ibready
