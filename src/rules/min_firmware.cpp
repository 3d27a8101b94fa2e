#include "model/sysfs_values.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

std::string version_text(const Version& version) {
    std::string text;
    for (const uint64_t number : version)
        text += (text.empty() ? "" : ".") + std::to_string(number);
    return text;
}

class MinFirmware : public Rule {
public:
    // If a family is listed twice, the higher version counts. A drop-in can therefore raise the minimum.
    void add(const Version& version) { least_[version.front()] = std::max(least_[version.front()], version); }

    void read(PortSource& source, PortReading& reading) const override {
        reading.firmware = source.device_file("fw_ver");
    }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Result<std::string>& firmware = port.reading.firmware;
        if (!firmware)
            return unknown_value(port, "firmware", firmware.fault);
        const std::string found = "has firmware " + excerpt(*firmware);
        const auto version = parse_version(*firmware);
        if (!version)
            return fault_about(port.name(), Reason::unsupported, found + ", which is not a version number");
        const auto least = least_.find(version->front());
        if (least == least_.end())
            return fault_about(port.name(), Reason::wrong_firmware,
                               format_text("{}, and MinFirmware= lists no family {}", found, version->front()),
                               "add a version of that family to MinFirmware=, if this model belongs here");
        if (*version < least->second)
            return fault_about(port.name(), Reason::wrong_firmware,
                               format_text("{}, below {}", found, version_text(least->second)));
        return {};
    }

private:
    // The lowest accepted version of each family.
    std::map<uint64_t, Version> least_;
};

// The items of this list are alternatives, so they share one rule.
void add_version(std::string_view text, Settings& /*settings*/, Group& group) {
    const auto version = parse_version(text);
    if (!version)
        throw BadValue("versions such as 28.39.1002");
    const auto as_ours = [](const std::shared_ptr<Rule>& rule) { return dynamic_cast<MinFirmware*>(rule.get()); };
    const auto found = std::ranges::find_if(group.rules, as_ours);
    as_ours(found != group.rules.end() ? *found : group.rules.emplace_back(std::make_shared<MinFirmware>()))
        ->add(*version);
}

} // namespace

extern const Setting min_firmware_setting = {.key = "MinFirmware",
                                             .flag = "min-firmware",
                                             .shape = Setting::Shape::list,
                                             .placeholder = "VERSIONS",
                                             .help = "Minimum firmware per adapter family, such as 28.39.1002",
                                             .apply = add_version};

} // namespace ib_ready
