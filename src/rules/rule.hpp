// What a rule is. Each has a file of its own with its setting, its reads and its judgement.
#pragma once

#include "model/settings.hpp"

// A port as a rule may read it. Any call may block, so reads run in a worker. None is made twice in one look.
class PortSource {
public:
    virtual ~PortSource() = default;

    // Below the port's folder in sysfs. What is not there is `unsupported`, and any other failure `unreadable`.
    virtual Read<std::string> file(const std::string& name) = 0;
    virtual Read<std::vector<std::string>> list(const std::string& name) = 0;
    // Of the physical PCI function; with "../", of the bridge above it.
    virtual Read<std::string> pci_file(const std::string& name) = 0;
    // The names of the folders above that function, the nearest first.
    virtual std::vector<std::string> pci_ancestors() = 0;
    // From libibverbs.
    virtual Read<unsigned> active_mtu() = 0;
    // In /dev/infiniband. The detail of a fault follows the port's name.
    virtual Read<std::string> verbs_node() = 0;
};

// One value of a [Require] setting, or one item of a list.
class Rule {
public:
    virtual ~Rule() = default;

    // What the judgement needs: from an ACTIVE port, from an interface of this name, from the fabric, and the history
    // of these counters.
    virtual void read(PortSource& /*source*/, Reading& /*reading*/) const {}
    [[nodiscard]] virtual std::string interface() const { return ""; }
    [[nodiscard]] virtual FabricQuestions questions() const { return {}; }
    [[nodiscard]] virtual std::vector<std::string> counters() const { return {}; }

    // For a port that is up. A value that is unknown is never a pass.
    [[nodiscard]] virtual Fault judge(const Port& port, const Snapshot& snapshot) const = 0;

    // For --status: what helps to mend a port that has no link, or nothing.
    [[nodiscard]] virtual std::string hint_without_link(const Port& /*port*/) const { return ""; }

    // "MinRate=NDR"
    [[nodiscard]] std::string text() const { return std::string(setting->key) + "=" + value; }

    // What it was made from.
    const Setting* setting = nullptr;
    std::string value;
};

// For Setting::apply. The rule's constructor parses the value, and throws BadValue.
template <typename Kind> void add_rule(std::string_view text, Settings& /*settings*/, Group& group) {
    if constexpr (std::is_constructible_v<Kind, std::string_view>)
        group.rules.push_back(std::make_shared<Kind>(text));
    else if (boolean_value(text))
        group.rules.push_back(std::make_shared<Kind>());
}

// In the order of --help.
std::vector<Setting> rule_settings();

// Those of all the groups that hold the port, or of all groups.
std::vector<const Rule*> rules_for(const Settings& settings, const Port* port = nullptr);
std::set<std::string> interfaces_in(const Settings& settings);
bool has_fabric_rules(const Settings& settings);
bool has_counter_rules(const Settings& settings);

// The values of MinMTU= and MinRate=, in bytes and Mb/s. They throw BadValue.
unsigned mtu_value(std::string_view text);
uint32_t rate_value(std::string_view text);

// The reads that --status makes too.
Read<Rate> read_rate(PortSource& source);
Read<PcieLink> read_pcie(PortSource& source);

// For a rule whose read gave no value.
Fault unknown_value(const Port& port, std::string_view what, const Fault& why);
// For a fabric rule. Without an outcome, it is `silence` that is awaited from `asked`.
Fault fabric_fault(const Port& port, const std::optional<Fault>& outcome, Reason silence, const std::string& asked);
