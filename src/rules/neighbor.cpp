#include "model/sysfs_values.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

void check_specifiers(std::string_view pattern) {
    for (size_t at = pattern.find('%'); at != std::string_view::npos; at = pattern.find('%', at + 2))
        if (!is_one_of(pattern.substr(at, 2), {"%H", "%d", "%%"}))
            throw BadValue("%H, %d or %% where there is a percent sign");
}

// The pattern has passed check_specifiers(), so a letter or a second % follows each %.
std::string expand_specifiers(const std::string& pattern, const Port& port, const std::string& host) {
    std::string result;
    for (size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != '%' || pattern[++i] == '%')
            result += pattern[i];
        else
            result += glob_escape(pattern[i] == 'H' ? host : port.device);
    }
    return result;
}

class Neighbor : public Rule {
public:
    Neighbor(std::string_view text, std::string host) : host_(std::move(host)) {
        check_glob_length(text);
        const size_t bracket = text.rfind('[');
        if (bracket != std::string_view::npos && text.ends_with(']')) {
            if (const auto port = parse_digits(text.substr(bracket + 1, text.size() - bracket - 2))) {
                if (*port < 1 || *port > 255)
                    throw BadValue("a port from 1 to 255 in the brackets");
                port_ = static_cast<int>(*port);
                text = trim(text.substr(0, bracket));
            }
        }
        if (text.size() >= 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front())
            text = text.substr(1, text.size() - 2);
        check_specifiers(text);
        pattern_ = text.empty() ? "*" : text;
        const std::string word = lower(text);
        if (word.starts_with("0x") || word.starts_with("guid:")) {
            guid_ = parse_guid(word.starts_with("0x") ? word : word.substr(5));
            if (!guid_)
                throw BadValue("a GUID such as 0x0002c90300001234, or a glob on the description");
        }
    }

    [[nodiscard]] FabricQuestions questions() const override { return {.neighbor = true}; }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        Fault fault = fabric_fault(port, port.fabric.neighbor_outcome, Reason::wrong_neighbor, "its neighbor");
        if (fault)
            return fault;
        const CableEnd& found = port.fabric.neighbor.value();
        const std::string pattern = expand_specifiers(pattern_, port, host_);
        const std::string description = found.description.value_or("");
        const bool right_node =
            guid_ ? *guid_ == found.node_guid || *guid_ == found.port_guid : glob_matches(pattern, description);
        if (right_node && port_.value_or(found.port) == found.port)
            return {};
        const std::string seen = (guid_ ? format_guid(found.node_guid) + " " : "") + description;
        return fault_about(port.name(), Reason::wrong_neighbor,
                           "leads to " + clip(printable(seen), width) + "[" + std::to_string(found.port) +
                               "], expected " + expected(port));
    }

    [[nodiscard]] std::string hint_without_link(const Port& port) const override {
        return "should lead to " + expected(port);
    }

private:
    // Short enough for the verdict line to hold both the found and the expected neighbor.
    static constexpr size_t width = 52;

    [[nodiscard]] std::string expected(const Port& port) const {
        return clip(printable(expand_specifiers(pattern_, port, host_)), width) +
               (port_ ? "[" + std::to_string(*port_) + "]" : "");
    }

    std::string host_;
    // The value without its [PORT]. %H and %d are not expanded yet.
    std::string pattern_;
    std::optional<uint64_t> guid_;
    std::optional<int> port_;
};

void add_neighbor(std::string_view text, Settings& settings, Group& group) {
    group.rules.push_back(std::make_shared<Neighbor>(text, settings.host.short_name));
}

} // namespace

extern const Setting neighbor_setting = {.key = "Neighbor",
                                         .flag = "neighbor",
                                         .placeholder = "NODE[PORT]",
                                         .help = "Where the cable must lead: a node description or a GUID",
                                         .apply = add_neighbor,
                                         .beyond_sysfs = true};

} // namespace ib_ready
