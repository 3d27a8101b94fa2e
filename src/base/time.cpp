#include "base/time.hpp"

#include "base/text.hpp"

#include <array>

namespace ib_ready {

namespace {

struct TimeUnit {
    std::string_view names;
    Duration length;
};

constexpr Duration month = 2629800s;
constexpr std::array<TimeUnit, 9> time_units{{
    {" usec us \u00b5s \u03bcs ", 1us},
    {" msec ms ", 1ms},
    {" seconds second sec s ", 1s},
    {" minutes minute min m ", 1min},
    {" hours hour hr h ", 1h},
    {" days day d ", 24h},
    {" weeks week w ", 7 * 24h},
    {" months month ", month},
    {" years year y ", 12 * month},
}};

std::optional<Duration> unit_length(std::string_view name) {
    if (name.empty())
        return 1s;
    if (name == "M") // the one unit in which systemd gives letter case a meaning
        return month;
    for (const TimeUnit& unit : time_units)
        if (unit.names.find(" " + lower(name) + " ") != std::string_view::npos)
            return unit.length;
    return std::nullopt;
}

std::string_view take_until(std::string_view& text, size_t end) {
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(taken.size());
    return taken;
}

// Consumes one number and its unit, such as "1.5min".
std::optional<Duration> take_term(std::string_view& text) {
    constexpr std::string_view digits = "0123456789";
    if (text.starts_with('+'))
        text.remove_prefix(1);
    const std::string_view whole = take_until(text, text.find_first_not_of(digits));
    std::string_view fraction;
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        fraction = take_until(text, text.find_first_not_of(digits));
        if (fraction.empty() || text.starts_with('.'))
            return std::nullopt;
    }
    text = trim(text);
    const auto unit = unit_length(take_until(text, text.find_first_of("0123456789.+ \t")));
    const auto count = whole.empty() && !fraction.empty() ? 0 : parse_digits(whole);
    if (!unit || !count || *count >= static_cast<uint64_t>(forever / *unit))
        return std::nullopt;

    Duration length = *unit * static_cast<int64_t>(*count);
    Duration place = *unit;
    for (const char digit : fraction) {
        place /= 10;
        length += place * (digit - '0');
    }
    return length;
}

} // namespace

std::optional<Duration> parse_timespan(std::string_view text) {
    text = trim(text);
    if (equal_ignoring_case(text, "infinity"))
        return forever;
    Duration total{};
    do {
        const auto term = take_term(text);
        if (!term || time_after(total, *term) == forever)
            return std::nullopt;
        total += *term;
        text = trim(text);
    } while (!text.empty());
    return total;
}

std::string format_timespan(Duration span) {
    if (span == forever)
        return "infinity";
    if (span < 1s)
        return format_text("{}ms", span / 1ms);
    if (span < 1min)
        return format_text("{:.3g}s", to_seconds(span - span % 100ms));
    if (span < 1h)
        return format_text("{}min {}s", span / 1min, span % 1min / 1s);
    return format_text("{}h {}min", span / 1h, span % 1h / 1min);
}

} // namespace ib_ready
