#include "core/parse/sysfs_values.hpp"

#include "core/text.hpp"

namespace ibready {

std::optional<int> parse_state(std::string_view text) {
    const bool negative = text.starts_with('-'); // hfi1 can report -1
    text.remove_prefix(negative ? 1 : 0);
    const auto number = parse_digits(text.substr(0, text.find(':')));
    if (!number || *number > 255)
        return std::nullopt;
    return static_cast<int>(*number) * (negative ? -1 : 1);
}

std::optional<uint32_t> parse_lid(std::string_view text) {
    const auto lid = parse_number(text);
    if (!lid || *lid > UINT32_MAX)
        return std::nullopt;
    return static_cast<uint32_t>(*lid);
}

std::optional<Rate> parse_rate(std::string_view text) {
    const auto mbps = parse_thousandths(text.substr(0, text.find(' ')));
    if (!mbps)
        return std::nullopt;
    const size_t open = text.find('(');
    if (open == std::string_view::npos || !text.ends_with(')'))
        return Rate{*mbps, ""};
    return Rate{*mbps, std::string(text.substr(open + 1, text.size() - open - 2))};
}

std::optional<uint32_t> parse_thousandths(std::string_view text) {
    const size_t point = text.find('.');
    const auto whole = parse_digits(text.substr(0, point));
    std::string decimals(point == std::string_view::npos ? "0" : text.substr(point + 1));
    if (!whole || *whole > 1'000'000 || decimals.empty() || decimals.size() > 3)
        return std::nullopt;
    decimals.resize(3, '0');
    const auto fraction = parse_digits(decimals);
    if (!fraction)
        return std::nullopt;
    return static_cast<uint32_t>(*whole * 1000 + *fraction);
}

std::optional<uint32_t> parse_pcie_speed(std::string_view text) {
    return parse_thousandths(text.substr(0, text.find(' ')));
}

std::optional<uint64_t> parse_guid(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X"))
        return parse_number(text);
    const std::string digits = join(split(text, ":"), "");
    return digits.size() == 16 ? parse_digits(digits, 16) : std::nullopt;
}

std::optional<Gid> parse_gid(std::string_view text) {
    constexpr size_t half = std::string_view("fe80:0000:0000:0000").size();
    if (text.size() != 2 * half + 1)
        return std::nullopt;
    const auto prefix = parse_guid(text.substr(0, half));
    const auto guid = parse_guid(text.substr(half + 1));
    if (!prefix || !guid)
        return std::nullopt;
    return Gid{*prefix, *guid};
}

bool is_pci_address(std::string_view text) {
    // The domain has four digits or more.
    constexpr std::string_view shape = "xxxx:xx:xx.x";
    if (text.size() < shape.size())
        return false;
    const size_t extra = text.size() - shape.size();
    for (size_t i = 0; i < text.size(); ++i) {
        const char wanted = i < extra ? 'x' : shape[i - extra];
        if (wanted == 'x' ? !parse_digits(text.substr(i, 1), 16) : text[i] != wanted)
            return false;
    }
    return true;
}

} // namespace ibready
