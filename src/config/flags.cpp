#include "config/flags.hpp"

#include "config/host_list.hpp"
#include "model/values.hpp"

namespace ib_ready {

static int hops_value(const std::string& text) {
    if (equal_ignoring_case(text, "all"))
        return all_hops;
    const uint64_t hops = parse_digits(text).value_or(0);
    if (hops < 1 || hops > 64)
        throw BadValue("a number from 1 to 64, or all");
    return static_cast<int>(hops);
}

static std::string nonempty_path(const std::string& text) {
    if (text.empty())
        throw BadValue("a path");
    return text;
}

static std::string name_value(std::string_view text) {
    check_glob_length(text);
    return std::string(trim(text));
}

static void add_host_list(std::string text, std::set<std::string>& names) {
    // sinfo prints a line for each partition.
    std::ranges::replace_if(
        text, [](char letter) { return letter == '\r' || letter == '\n'; }, ' ');
    const std::vector<std::string> items = host_items(lower(text));
    if (items.empty() || std::ranges::any_of(items, [](const std::string& item) { return item.starts_with('.'); }))
        throw BadValue("a host list, such as gpu[001-016,033]");
    for (const std::string& item : items) {
        const std::string list = item.substr(0, item.find('.'));
        const bool fits = host_list_size(list) <= most_hosts;
        if (fits)
            std::ranges::move(expand_host_list(list), std::inserter(names, names.end()));
        if (!fits || names.size() > most_hosts)
            throw BadValue(format_text("at most {} hosts", most_hosts));
    }
}

static void apply_host(const std::string& value, Options& options) {
    if (options.mode == Mode::check_config) {
        add_host_list(value, options.host_list);
        return;
    }
    options.host = name_value(value.substr(0, value.find('.')));
    if (!is_name_pattern(*options.host) || has_wildcard(*options.host))
        throw BadValue("the name of one host; only --check-config takes a list");
}

static std::string help_row(std::string_view flag, std::string_view placeholder, const std::string& help) {
    constexpr size_t help_column = 28;
    const std::string usage = format_text("  --{}{}{}", flag, placeholder.empty() ? "" : "=", placeholder);
    return wrap(format_text("{:<{}}{}", usage, help_column, help), 80, help_column);
}

static std::string default_note(const Setting& setting) {
    if (!setting.check_default.empty())
        return format_text(" (default: {}; in checks: {})",
                           setting.default_value.empty() ? "none" : setting.default_value, setting.check_default);
    return setting.default_value.empty() ? "" : format_text(" (default: {})", setting.default_value);
}

const std::vector<Flag>& flags_table() {
    using enum Flag::Kind;
    using Value = const std::string&;
    // clang-format off
    static const std::vector<Flag> table{
        {"check", "", mode, Mode::check, "Check once and print one line"},
        {"unit", "NAME", sub_option, Mode::check, "With --check: apply only the rules that delay this unit",
         [](Value v, Options& o) { o.unit = unit_value(v); }},
        {"health", "", sub_option, Mode::check,
         "With --check: for scripts that drain nodes. Also print advice, and use the last valid settings if the "
         "files are invalid",
         [](Value, Options& o) { o.health = true; }},
        {"status", "", mode, Mode::status, "Check once and print a table of every RDMA port"},
        {"monitor", "", mode, Mode::monitor, "Keep running, log every change, and update the metrics file"},
        {"links", "", mode, Mode::links, "List the cables of this host, and where they lead"},
        {"hops", "N|all", sub_option, Mode::links,
         "With --links: 2 adds the cables of the nearest switches, and so on (default: 1)",
         [](Value v, Options& o) { o.hops = hops_value(v); }},
        {"counters", "", mode, Mode::counters, "Print the port counters"},
        {"window", "SPAN", sub_option, Mode::counters, "With --counters: print the change during this time",
         [](Value v, Options& o) { o.window = finite_timespan_value(v, 1ms); }},
        {"probe", "", mode, Mode::probe, "Send test data through each port, and measure the speed"},
        {"dump", "DIR", mode, Mode::dump, "Save the state of this host in DIR, for a bug report",
         [](Value v, Options& o) { o.dump = nonempty_path(v); }},
        {"print-config", "", mode, Mode::print_config, "Print the effective settings, and where each is set"},
        {"from-host", "", sub_option, Mode::print_config,
         "With --print-config: print rules that require the ports that this host has now",
         [](Value, Options& o) { o.from_host = true; }},
        {"cabling", "", sub_option, Mode::print_config, "With --from-host: also require the present cabling",
         [](Value, Options& o) { o.from_host = o.cabling = true; }},
        {"check-config", "", mode, Mode::check_config, "Look for mistakes in the settings. This needs no adapter"},
        {"forget", "", mode, Mode::forget,
         "Forget which ports have worked, and accept lost or slower ports. Needs root"},
        {"help", "", mode, Mode::help, "Print this text"},
        {"version", "", mode, Mode::version, "Print the version"},

        {"format", "FORMAT", general, Mode::wait, "The output format: text, json, nagios or prometheus",
         [](Value v, Options& o) {
             o.format = static_cast<Format>(keyword_value(v, {format_names.begin(), format_names.end()}));
         }},
        {"json", "", general, Mode::wait, "Short for --format=json",
         [](Value, Options& o) { o.format = Format::json; }},
        {"quiet", "", general, Mode::wait, "Print only usage errors",
         [](Value, Options& o) { o.quiet = true; }},
        {"debug", "", general, Mode::wait, "Also log each poll, and each reading that is discarded",
         [](Value, Options& o) { o.debug = true; }},
        {"retry", "", general, Mode::wait,
         "In a wait or with --check: try every second until ready, with no timeout",
         [](Value, Options& o) { o.retry = true; }},
        {"config", "FILE", general, Mode::wait, "Read the settings only from this file and from flags",
         [](Value v, Options& o) { o.config = nonempty_path(v); }},
        {"sysfs-root", "DIR", general, Mode::wait, "Read this directory, such as a dump, instead of /sys",
         [](Value v, Options& o) { o.sysfs_root = nonempty_path(v); }},
        {"host", "NAME", general, Mode::wait,
         "With --check, --status or --print-config: use the settings for this host name. With --check-config: check "
         "the settings for this list of hosts",
         apply_host},
        {"product", "NAME", general, Mode::wait, "Like --host, but for the product name that Product= matches",
         [](Value v, Options& o) { o.product = name_value(v); }},
    };
    // clang-format on
    return table;
}

std::string help_text() {
    std::string modes;
    std::string general;
    for (const Flag& flag : flags_table())
        (flag.kind == Flag::Kind::general ? general : modes) +=
            help_row(flag.name, flag.placeholder, std::string(flag.help));

    std::string settings;
    std::string_view title;
    for (const Setting& setting : settings_table()) {
        if (title != section_title(setting.section))
            settings += format_text("\nOptions for the settings in [{}]:\n", title = section_title(setting.section));
        settings += help_row(setting.flag, setting.placeholder, std::string(setting.help) + default_note(setting));
    }
    return format_text("Usage: ib-ready [MODE] [OPTION...]\n\n"
                       "Without a mode, ib-ready waits until InfiniBand is usable on this host, and then\n"
                       "notifies systemd. This is called a wait. A check (--check, --status, --monitor\n"
                       "or --dump) is stricter: every port that has worked before must still work.\n\n"
                       "Modes:\n{}\nOptions:\n{}{}\n"
                       "SPAN is a time such as 90s or 5min. BOOL is yes or no. SELECTORS is a list of\n"
                       "ports, such as mlx5_0, mlx5_0:1, mlx5_*, pci:0000:1a:00.0 or guid:0x1234.\n\n"
                       "Exit status:\n"
                       "  0  The host is ready, or it has no InfiniBand and none is required\n"
                       "  1  The host is not ready\n"
                       "  2  The command line or the settings are invalid\n"
                       "  3  ib-ready cannot tell, for example because it needs root\n\n"
                       "See ib-ready(8), ib-ready.conf(5) and ib-ready-diag(8).\n",
                       modes, general, settings);
}

} // namespace ib_ready
