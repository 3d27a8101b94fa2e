#include "config/ini.hpp"

#include "config/conditions.hpp"

namespace ib_ready {

namespace {

struct LogicalLine {
    size_t number;
    std::string text;
};

bool is_quote(char letter) { return letter == '"' || letter == '\''; }

bool starts_comment(std::string_view text) { return text.starts_with('#') || text.starts_with(';'); }

// Drops comments and blank lines, and joins continued lines.
std::vector<LogicalLine> logical_lines(std::string_view text) {
    std::vector<LogicalLine> lines;
    bool continued = false;
    size_t number = 0;
    for (const std::string_view raw : split_lines(text)) {
        ++number;
        const std::string_view line = trim(raw);
        if (starts_comment(line) || (line.empty() && !continued))
            continue;
        if (!continued)
            lines.push_back({number, ""});
        continued = line.ends_with('\\');
        lines.back().text.append(trim(line.substr(0, line.size() - (continued ? 1 : 0)))).append(" ");
    }
    return lines;
}

bool is_quoted(std::string_view text) {
    return text.size() >= 2 && is_quote(text.front()) && text.find(text.front(), 1) == text.size() - 1;
}

bool has_trailing_comment(std::string_view value) {
    for (size_t i = 0; i < value.size(); ++i)
        if (starts_comment(value.substr(i)) && (i == 0 || value[i - 1] == ' ' || value[i - 1] == '\t'))
            return true;
    return false;
}

// systemd would take a trailing comment as part of the value, and a glob would then match nothing.
std::string_view unquoted_value(std::string_view value) {
    if (is_quoted(value))
        return trim(value.substr(1, value.size() - 2));
    if (has_trailing_comment(value))
        throw BadValue("the comment on a line of its own, or quotes round a value with # or ;");
    if (!value.empty() && is_quote(value.front()) && value.find(value.front(), 1) == std::string_view::npos)
        throw BadValue("a closing quote");
    return value;
}

Section parse_header(std::string_view line, const std::string& origin) {
    const std::string expected = "expected [Gate], [Monitor], [Require] or [Require NAME]";
    if (!line.ends_with(']'))
        throw UsageError(origin + ": bad section header " + excerpt(line) + ": " + expected + " alone on its line");
    const std::string_view inner = trim(line.substr(1, line.size() - 2));
    const std::string_view title = inner.substr(0, inner.find_first_of(whitespace));
    std::string_view name = trim(inner.substr(title.size()));
    if (is_quoted(name))
        name = trim(name.substr(1, name.size() - 2));
    if (printable(name) != name || name.size() > 64)
        throw UsageError(origin + ": bad group name " + excerpt(name) +
                         ": expected at most 64 ASCII characters without quotes");
    for (const SectionKind kind : {SectionKind::gate, SectionKind::monitor, SectionKind::require})
        if (equal_ignoring_case(title, section_title(kind)) && (name.empty() || kind == SectionKind::require))
            return Section{kind, std::string(name), origin};
    throw UsageError(origin + ": unknown section " + excerpt(line) + ": " + expected);
}

const Setting& setting_in_section(std::string_view key, const Section& section, const std::string& origin) {
    const Setting* setting = setting_with_key(key);
    if (setting == nullptr) {
        std::vector<std::string> keys{"Host", "Product"};
        for (const Setting& known : settings_table())
            keys.emplace_back(known.key);
        throw UsageError(origin + ": unknown key " + excerpt(key) + "=; did you mean " + nearest(key, keys) + "=?");
    }
    if (setting->section != section.kind)
        throw UsageError(origin + ": " + std::string(setting->key) + "= belongs in [" +
                         std::string(section_title(setting->section)) + "], not in [" +
                         std::string(section_title(section.kind)) + "]");
    return *setting;
}

void parse_assignment(std::string_view line, Section& section, const std::string& origin) {
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos)
        throw UsageError(origin + ": expected KEY=VALUE, a [Section] or a # comment, not " + excerpt(line));
    const std::string_view key = trim(line.substr(0, equals));
    const std::string_view raw = trim(line.substr(equals + 1));
    try {
        if (equal_ignoring_case(key, "Host")) {
            add_hosts(section, unquoted_value(raw));
        } else if (equal_ignoring_case(key, "Product")) {
            add_product(section, unquoted_value(raw));
        } else {
            const Setting& setting = setting_in_section(key, section, origin);
            section.assignments.push_back(
                make_assignment(setting, unquoted_value(raw), origin, origin + ": " + std::string(setting.key)));
        }
    } catch (const BadValue& expected) {
        throw UsageError(origin + ": " + excerpt(key) + "=" + excerpt(raw) + ": expected " + expected.what());
    }
}

} // namespace

std::vector<Section> parse_settings_file(std::string_view text, const std::string& path) {
    const std::string file = printable(path);
    if (const size_t nul = text.find('\0'); nul != std::string_view::npos)
        throw UsageError(file + ":" + std::to_string(std::count(text.data(), text.data() + nul, '\n') + 1) +
                         ": expected UTF-8 text, but found a NUL byte; the file is UTF-16 or binary");
    std::vector<Section> sections;
    for (const LogicalLine& logical : logical_lines(text)) {
        const std::string origin = file + ":" + std::to_string(logical.number);
        const std::string_view line = trim(logical.text);
        if (line.empty())
            continue;
        if (line.starts_with('['))
            sections.push_back(parse_header(line, origin));
        else if (sections.empty())
            throw UsageError(origin + ": expected a section such as [Gate] or [Require] before " + excerpt(line));
        else
            parse_assignment(line, sections.back(), origin);
    }
    return sections;
}

std::string quote_value(const std::string& value) {
    if (!has_trailing_comment(value) && !value.ends_with('\\'))
        return value;
    const char quote = value.find('"') == std::string::npos ? '"' : '\'';
    return quote + value + quote;
}

} // namespace ib_ready
