// This module defines the interface of a rule. Each rule has one file with its setting, its reads and its judgement.
#pragma once

#include "model/settings.hpp"
#include "model/values.hpp"

namespace ib_ready {

// A rule reads a port through this interface. Any call may block, so the reads run in a worker. Files are cached for
// one job.
class PortSource {
public:
    virtual ~PortSource() = default;

    // `name` is relative to the port's sysfs folder. A missing file is `unsupported`, any other failure `unreadable`.
    virtual Result<std::string> file(const std::string& name) = 0;
    virtual Result<std::vector<std::string>> list(const std::string& name) = 0;
    // A file of the port's device.
    virtual Result<std::string> device_file(const std::string& name) = 0;
    // A file of the physical PCI function. Each leading "../" goes up one bridge.
    virtual Result<std::string> pci_file(const std::string& name) = 0;
    // The names of the folders above the PCI function, the nearest first.
    virtual std::vector<std::string> pci_ancestors() = 0;
    // This value comes from libibverbs.
    virtual Result<unsigned> active_mtu() = 0;
    // The port's node in /dev/infiniband. The caller adds the fault's subject.
    virtual Result<std::string> verbs_node() = 0;
};

// One value of a [Require] setting, or one item of a list.
class Rule {
public:
    virtual ~Rule() = default;

    // A rule overrides these to get what judge() needs: values read from an ACTIVE port, the state of an interface,
    // answers from the fabric, or the history of some counters.
    virtual void read(PortSource& /*source*/, PortReading& /*reading*/) const {}
    [[nodiscard]] virtual std::string interface() const { return ""; }
    [[nodiscard]] virtual FabricQuestions questions() const { return {}; }
    [[nodiscard]] virtual std::vector<std::string> counters() const { return {}; }

    // Called only for a port that is up. An unknown value must never pass, except under a default rule.
    [[nodiscard]] virtual Fault judge(const Port& port, const Snapshot& snapshot) const = 0;

    // Returns a remark that --status shows for a port without a link, or "".
    [[nodiscard]] virtual std::string hint_without_link(const Port& /*port*/) const { return ""; }

    // Returns text such as "MinRate=NDR" or "the default MaxFlaps=3/1h". Dumps name a rule by this text, so its
    // form must not change.
    [[nodiscard]] std::string text() const {
        return format_text("{}{}={}", is_default ? "the default " : "", setting->key, value);
    }

    // The setting and the value that the rule was parsed from.
    const Setting* setting = nullptr;
    std::string value;
    // True for a rule that a check adds because the group does not set its key. Such a rule passes if a value is
    // unknown. Its values are read with the port's details, so a read that hangs does not fail the port.
    bool is_default = false;
};

// Use this as Setting::apply. The rule's constructor parses the value. A rule without such a constructor is a yes/no
// setting.
template <typename Kind> void add_rule(std::string_view text, Settings& /*settings*/, Group& group) {
    if constexpr (std::is_constructible_v<Kind, std::string_view>)
        group.rules.push_back(std::make_shared<Kind>(text));
    else if (boolean_value(text))
        group.rules.push_back(std::make_shared<Kind>());
}

// Use this as Setting::make_default_rule.
template <typename Kind> std::shared_ptr<Rule> default_rule() { return std::make_shared<Kind>(); }

// The rules of the groups that contain `port`, or of all groups if `port` is null.
std::vector<const Rule*> rules_for(const Settings& settings, const Port* port = nullptr);
std::set<std::string> interfaces_in(const Settings& settings);
bool has_fabric_rules(const Settings& settings);
bool has_counter_rules(const Settings& settings, bool with_defaults);

// The fault for a rule whose read gave no value.
Fault unknown_value(const Port& port, std::string_view what, const Fault& why);
// Returns the result of a fabric rule. While `outcome` is empty, the result is an awaited fault with the reason
// `silence`. Its text says that `asked` has not answered yet.
Fault fabric_fault(const Port& port, const std::optional<Fault>& outcome, Reason silence, const std::string& asked);

} // namespace ib_ready
