// The tables in the code against --help, the manual pages, the shipped settings and the catalog.
#include "base/text.hpp"
#include "catch.hpp"
#include "config/flags.hpp"
#include "config/options.hpp"
#include "hosts.hpp"
#include "os/files.hpp"
#include "report/change_log.hpp"

#include <set>

namespace ib_ready {

namespace {

using Words = std::set<std::string>;

std::string project_file(const std::string& path) {
    const FileText file = read_file(SOURCE_ROOT "/" + path, size_t{1} << 20U);
    REQUIRE(file.error == 0);
    return file.text;
}

// What follows each `mark` in the text, up to one of `ends`.
Words words_after(const std::string& text, const std::string& mark, const char* ends) {
    Words words;
    for (size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1))
        words.insert(text.substr(at + mark.size(), text.find_first_of(ends, at + mark.size()) - at - mark.size()));
    return words;
}

std::string part_of(const std::string& text, const std::string& from, const std::string& to) {
    const size_t start = text.find(from);
    REQUIRE(start != std::string::npos);
    return text.substr(start, text.find(to, start + 1) - start);
}

Words flag_names(bool settings, bool others) {
    Words names;
    for (const Setting& setting : settings ? settings_table() : std::vector<Setting>())
        names.emplace(setting.flag);
    for (const Flag& flag : others ? flags_table() : std::vector<Flag>())
        names.emplace(flag.name);
    return names;
}

std::vector<std::string> reason_codes() {
    std::vector<std::string> codes;
    codes.reserve(static_cast<size_t>(Reason::none));
    for (int reason = 0; reason < static_cast<int>(Reason::none); ++reason)
        codes.emplace_back(reason_code(static_cast<Reason>(reason)));
    return codes;
}

} // namespace

TEST_CASE("--help and the manual list the flags there are") {
    CHECK(words_after(help_text(), "\n  --", " =") == flag_names(true, true));
    const std::string manual = project_file("man/ib-ready.8.scd") + project_file("man/ib-ready-diag.8.scd");
    Words in_manual = words_after(manual, "*--", "*=");
    for (const std::string& setting : flag_names(true, false))
        in_manual.erase(setting);
    CHECK(in_manual == flag_names(false, true));
}

TEST_CASE("ib-ready.conf(5) and the shipped file have the settings there are, with their defaults") {
    const std::string manual = project_file("man/ib-ready.conf.5.scd");
    const std::string shipped = project_file("conf/ib-ready.conf");
    for (const SectionKind kind : {SectionKind::gate, SectionKind::monitor, SectionKind::require}) {
        Words headings;
        Words lines;
        for (const Setting& setting : settings_table()) {
            if (setting.section != kind)
                continue;
            const std::string preset(setting.default_value);
            headings.insert(std::string(setting.key) + "=*, *--" + std::string(setting.flag) + "*" +
                            (preset.empty() ? "" : " (default: " + preset + ")"));
            lines.insert(std::string(setting.key) + "=" + preset);
        }
        const std::string title = "[" + std::string(section_title(kind)) + "]";
        CHECK(words_after(part_of(manual, "\n# " + title, "\n# "), "\n\n*", "\n") == headings);
        Words in_file = words_after(part_of(shipped, "\n" + title, "\n["), "\n#", "\n");
        std::erase_if(in_file, [](const std::string& line) { return line.starts_with(' '); });
        CHECK(in_file == lines);
    }
}

TEST_CASE("the examples of ib-ready.conf(5) are valid settings") {
    const Words examples = words_after(project_file("man/ib-ready.conf.5.scd"), "\n```\n[", "`");
    CHECK(examples.size() == 5);
    for (const std::string& example : examples)
        CHECK_NOTHROW(settings_from("[" + example));
}

TEST_CASE("each reason has the ID that the program logs") {
    const std::string reasons = project_file("src/model/reasons.ini");
    for (const std::string& reason : reason_codes())
        CHECK_THAT(reasons, Has("\n[" + reason + "]\nid=" + message_id(reason) + "\n"));
}

TEST_CASE("the catalog explains each passing verdict and each event") {
    std::vector<std::string> topics = {"ready", "no-infiniband"};
    for (int event = 0; event < static_cast<int>(EntryKind::verdict); ++event)
        topics.emplace_back(kind_name(static_cast<EntryKind>(event)));

    const std::string catalog = project_file("units/ib-ready.catalog.in");
    for (const std::string& topic : topics)
        CHECK_THAT(catalog, Has("# " + topic + "\n-- " + message_id(topic) + "\n"));
    CHECK(words_after(catalog, "\n-- ", "\n").size() == topics.size());
}

} // namespace ib_ready
