#include "config/options.hpp"

#include "config/flags.hpp"
#include "config/modes.hpp"
#include "model/values.hpp"

#include <deque>

namespace ib_ready {

namespace {

[[noreturn]] void reject_usage(const std::string& message) { throw UsageError("ib-ready: " + message); }

const Flag* flag_named(std::string_view name) {
    for (const Flag& flag : flags_table())
        if (flag.name == name)
            return &flag;
    return nullptr;
}

std::string mode_flag(Mode mode) {
    for (const Flag& flag : flags_table())
        if (flag.kind == Flag::Kind::mode && flag.mode == mode)
            return "--" + std::string(flag.name);
    return "";
}

[[noreturn]] void reject_unknown(const std::string& word) {
    std::vector<std::string> names;
    for (const Flag& flag : flags_table())
        names.push_back("--" + std::string(flag.name));
    for (const Setting& setting : settings_table())
        names.push_back("--" + std::string(setting.flag));
    reject_usage("unknown flag " + excerpt(word) + "; did you mean " + nearest(word, names) + "?");
}

// getopt_long is not used because it accepts abbreviations, so each new flag could break somebody's script.
class OptionParser {
public:
    explicit OptionParser(const std::vector<std::string>& words) : words_(words.begin(), words.end()) {}

    Options parse() {
        while (!words_.empty())
            take_flag(take_word());
        // The flags are applied last, because the meaning of a value may depend on the mode.
        for (const auto& [flag, value] : given_)
            apply(*flag, value);
        if (options_.mode != Mode::help && options_.mode != Mode::version)
            check_combination();
        return options_;
    }

private:
    std::string take_word() {
        std::string word = std::move(words_.front());
        words_.pop_front();
        return word;
    }

    std::string take_value(const std::string& flag, std::string_view placeholder) {
        if (words_.empty() || words_.front().starts_with("--"))
            reject_usage(flag + " needs a value: " + flag + "=" + std::string(placeholder));
        return take_word();
    }

    void take_flag(const std::string& given) {
        const std::string word = given == "-h" ? "--help" : given == "-q" ? "--quiet" : given;
        if (!word.starts_with('-'))
            reject_usage("unexpected argument " + excerpt(word) + "; see --help");
        const size_t equals = word.find('=');
        const std::string flag = word.substr(0, equals);
        const std::string name = flag.starts_with("--") ? flag.substr(2) : "";
        std::optional<std::string> value;
        if (equals != std::string::npos)
            value = word.substr(equals + 1);

        if (const Setting* setting = setting_with_flag(name))
            take_setting(*setting, flag, value);
        else if (const Flag* known = flag_named(name))
            take_plain_flag(*known, flag, value);
        else
            reject_unknown(flag);
    }

    void take_setting(const Setting& setting, const std::string& flag, std::optional<std::string> value) {
        if (!value && setting.shape == Setting::Shape::boolean && (words_.empty() || !boolean_word(words_.front())))
            value = "yes";
        const std::string text = value ? *value : take_value(flag, setting.placeholder);
        options_.assignments.push_back(make_assignment(setting, text, "flag " + flag, "ib-ready: " + flag));
    }

    void take_plain_flag(const Flag& known, const std::string& flag, std::optional<std::string> value) {
        if (known.placeholder.empty() && value)
            reject_usage(flag + " takes no value");
        if (!known.placeholder.empty() && !value)
            value = take_value(flag, known.placeholder);
        given_.emplace_back(&known, value.value_or(""));
        if (known.kind == Flag::Kind::mode)
            options_.mode = std::max(options_.mode, known.mode); // --help and --version are the highest, and win
    }

    void apply(const Flag& flag, const std::string& value) try {
        if (flag.apply != nullptr)
            flag.apply(value, options_);
    } catch (const BadValue& expected) {
        reject_usage(format_text("--{}={}: expected {}", flag.name, excerpt(value), expected.what()));
    }

    void check_combination() const {
        const Mode mode = options_.mode;
        for (const auto& [flag, value] : given_) {
            const std::string name = "--" + std::string(flag->name);
            if (flag->kind == Flag::Kind::mode && flag->mode != mode)
                reject_usage(name + " cannot be combined with " + mode_flag(mode));
            if (flag->kind == Flag::Kind::sub_option && flag->mode != mode)
                reject_usage(name + " needs " + mode_flag(flag->mode));
        }
        if (options_.retry && mode != Mode::wait && mode != Mode::check)
            reject_usage("--retry cannot be combined with " + mode_flag(mode));
        if (options_.health && (options_.retry || options_.format != Format::text))
            reject_usage("--health takes neither --retry, nor --json or another --format");
        const bool can_act_as_other_host =
            mode == Mode::check || mode == Mode::status || mode == Mode::print_config || mode == Mode::check_config;
        if ((options_.host || options_.product) && (!can_act_as_other_host || options_.retry))
            reject_usage(
                "--host and --product need --check, --status, --print-config or --check-config, and no --retry");

        if (options_.format > Format::json && !traits_of(options_).prints_verdict)
            reject_usage("--format must be text or json with " + mode_flag(mode));
        if (mode == Mode::forget && (options_.format != Format::text || !options_.sysfs_root.empty()))
            reject_usage("--forget acts on this host alone, and takes neither --sysfs-root nor --json");
        if (options_.format != Format::text && options_.from_host)
            reject_usage("--from-host prints a settings file, and takes neither --json nor another --format");
    }

    std::deque<std::string> words_;
    std::vector<std::pair<const Flag*, std::string>> given_;
    Options options_;
};

} // namespace

bool Options::sets(std::string_view key) const { return !value_of(key).empty(); }

std::string Options::value_of(std::string_view key) const {
    const auto last = std::find_if(assignments.rbegin(), assignments.rend(),
                                   [&](const Assignment& assignment) { return assignment.setting->key == key; });
    return last == assignments.rend() ? "" : last->value;
}

std::vector<std::string> flags_without_effect(const Options& options) {
    const bool is_check = options.mode == Mode::check || options.mode == Mode::status;
    const std::string mode = options.cabling     ? "--cabling"
                             : options.from_host ? "--from-host"
                                                 : mode_flag(options.mode);
    const auto is_ignored = [&](const Setting& setting) {
        if (setting.section == SectionKind::require)
            return (options.cabling && is_one_of(setting.key, {"MinPorts", "Neighbor"})) ||
                   (is_check && options.unit.empty() && setting.key == "Units");
        if (options.from_host)
            return !is_one_of(setting.key, {"Timeout", "Ignore", "MKeyFile"});
        return is_check &&
               (setting.section == SectionKind::monitor || is_one_of(setting.key, {"Settle", "Wait", "NodeNameMap"}) ||
                (options.retry && setting.key == "Timeout"));
    };
    std::vector<std::string> sentences;
    for (const Setting& setting : settings_table())
        if (is_ignored(setting) && options.sets(setting.key))
            sentences.push_back(format_text("--{} has no effect with {}", setting.flag, mode));
    if (is_check && lower(options.value_of("When")) == "boot")
        sentences.push_back("the rule flags have no effect with " + mode + ", since --when=boot keeps them for waits");
    return sentences;
}

Options parse_options(const std::vector<std::string>& words) { return OptionParser(words).parse(); }

Format format_asked_for(std::span<char*> words) {
    Format format = Format::text;
    std::string_view previous;
    for (const std::string_view word : words) {
        const char* name = previous == "--format" ? word.data() : "";
        if (word.starts_with("--format="))
            name = word.substr(word.find('=') + 1).data();
        for (size_t i = 0; i < format_names.size(); ++i)
            if (strcasecmp(word == "--json" ? "json" : name, format_names.at(i)) == 0)
                format = static_cast<Format>(i);
        previous = word;
    }
    return format;
}

} // namespace ib_ready
