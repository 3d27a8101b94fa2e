#include "config/kernel_command_line.hpp"

namespace ib_ready {

constexpr std::string_view word_prefix = "ib-ready.";

// Splits as the kernel does: only double quotes protect spaces.
static std::vector<std::string> kernel_words(std::string_view text) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char letter : text) {
        if (letter == '"')
            quoted = !quoted;
        else if (!quoted && whitespace.find(letter) != std::string_view::npos)
            words.emplace_back();
        else
            words.back() += letter;
    }
    return words;
}

// The kernel and systemd both treat '_' and '-' in names as equal.
static std::string normalized(std::string_view text) {
    std::string result = lower(text);
    std::ranges::replace(result, '_', '-');
    return result;
}

std::vector<Assignment> parse_kernel_command_line(std::string_view text) {
    const std::string origin = "kernel command line";
    std::vector<Assignment> assignments;
    for (const std::string& word : kernel_words(text)) {
        const size_t equals = word.find('=');
        std::string name = normalized(word.substr(0, equals));
        if (!name.starts_with(word_prefix))
            continue;
        name.erase(0, word_prefix.size());

        const std::string label = origin + ": " + excerpt(word.substr(0, equals));
        const Setting* setting = setting_with_flag(name);
        if (setting == nullptr) {
            std::vector<std::string> flags;
            for (const Setting& known : settings_table())
                flags.emplace_back(known.flag);
            throw UsageError(label + " is unknown; did you mean ib_ready." + nearest(name, flags) + "?");
        }
        if (equals == std::string::npos && setting->shape != Setting::Shape::boolean)
            throw UsageError(label + " needs a value: expected =" + std::string(setting->placeholder));
        assignments.push_back(
            make_assignment(*setting, equals == std::string::npos ? "yes" : word.substr(equals + 1), origin, label));
    }
    return assignments;
}

bool asks_for_rescue(std::string_view text) {
    bool rescue = false;
    for (const std::string& word : kernel_words(text))
        if (normalized(word).starts_with("ib-ready.infiniband="))
            rescue = normalized(word) == normalized(rescue_word);
    return rescue;
}

} // namespace ib_ready
