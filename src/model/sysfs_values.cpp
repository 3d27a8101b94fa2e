#include "model/sysfs_values.hpp"

namespace ib_ready {

constexpr unsigned large_resource = 0x80;

static bool reaches_end_tag(std::string_view vpd) {
    constexpr unsigned end_tag = 0x78;
    const auto byte = [&](size_t at) -> size_t { return at < vpd.size() ? static_cast<unsigned char>(vpd[at]) : 0; };
    size_t at = 0;
    while (at < vpd.size() && (byte(at) & ~1U) != end_tag)
        at += (byte(at) & large_resource) != 0 ? 3 + byte(at + 1) + 256 * byte(at + 2) : 1 + (byte(at) & 7U);
    return at < vpd.size();
}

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

std::optional<uint32_t> parse_thousandths(std::string_view text) {
    text = text.substr(0, text.find(' '));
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

std::optional<uint64_t> parse_guid(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X"))
        return parse_number(text);
    std::string digits(text);
    std::erase(digits, ':');
    return digits.size() == 16 ? parse_digits(digits, 16) : std::nullopt;
}

std::optional<Version> parse_version(std::string_view text) {
    Version version;
    for (const std::string& part : split(text, "."))
        if (const auto number = parse_digits(part))
            version.push_back(*number);
    const bool is_whole = std::cmp_equal(version.size(), std::ranges::count(text, '.') + 1);
    return is_whole ? std::optional(version) : std::nullopt;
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
    // The format is DOMAIN:BUS:DEVICE.FUNCTION. The domain has four digits or more.
    const size_t domain = std::min(text.find_first_not_of("0123456789abcdefABCDEF"), text.size());
    return domain >= 4 &&
           glob_matches(format_text(":{0}{0}:{0}{0}.{0}", "[0-9a-fA-F]"), std::string(text.substr(domain)));
}

Vpd judge_vpd(std::string_view vpd) {
    // The mark is found without parsing, so that a wrong length field cannot hide it.
    if (vpd.find("SMDL=SW_MNG") != std::string_view::npos)
        return Vpd::management;
    // Valid VPD starts with a large resource tag. A failed EEPROM returns no data, all zeros or all ones.
    const unsigned first = vpd.empty() ? 0 : static_cast<unsigned char>(vpd[0]);
    const bool is_truncated = (first == 0 || first >= large_resource) && !reaches_end_tag(vpd);
    return is_truncated ? Vpd::failed : Vpd::ordinary;
}

} // namespace ib_ready
