#include "rules/rule.hpp"

namespace ib_ready {

namespace {

class InterfaceRule : public Rule {
public:
    explicit InterfaceRule(std::string_view text) {
        const std::string expected = "interface names, each with an optional :carrier or :mtu=N, such as ib0:mtu=4092";
        const std::vector<std::string> parts = split(text, ":");
        if (parts.empty() || text.starts_with(':') || parts[0].size() > 127 || parts[0].starts_with('.') ||
            !is_name_pattern(parts[0]) || has_wildcard(parts[0]))
            throw BadValue(expected);
        name_ = parts[0];
        for (size_t i = 1; i < parts.size(); ++i) {
            const std::string option = lower(parts[i]);
            const uint64_t mtu = option.starts_with("mtu=") ? parse_digits(option.substr(4)).value_or(0) : 0;
            if (option == "carrier")
                needs_address_ = false;
            else if (mtu > 0 && mtu <= 65535)
                min_mtu_ = static_cast<unsigned>(mtu);
            else
                throw BadValue(expected);
        }
    }

    [[nodiscard]] std::string interface() const override { return name_; }

    [[nodiscard]] Fault judge(const Port& /*port*/, const Snapshot& snapshot) const override {
        const auto found = snapshot.interfaces.find(name_);
        const Fault why = found == snapshot.interfaces.end() ? Fault{Reason::unreadable} : found->second.fault;
        if (why)
            return failed_query(name_, "an interface query", why);
        const Interface& interface = found->second;
        if (!interface.present)
            return fault_about(name_, Reason::no_interface, "does not exist");
        if (!interface.carrier)
            return fault_about(name_, Reason::no_carrier, interface.up ? "has no carrier" : "has not been set up");
        // The MTU is checked after the carrier, because IPoIB lowers the MTU when it joins the broadcast group.
        if (interface.mtu < min_mtu_)
            return fault_about(name_, Reason::small_mtu, format_text("has MTU {}, below {}", interface.mtu, min_mtu_));
        if (!needs_address_)
            return {};
        if (!interface.has_address)
            return fault_about(name_, Reason::unsupported, "shows no addresses in a sysfs tree; use :carrier");
        return *interface.has_address ? Fault{} : fault_about(name_, Reason::no_address, "has no usable address");
    }

private:
    std::string name_;
    bool needs_address_ = true;
    unsigned min_mtu_ = 0;
};

} // namespace

extern const Setting interface_setting = {
    .key = "Interface",
    .flag = "interface",
    .shape = Setting::Shape::list,
    .placeholder = "NAMES",
    .help = "Interfaces that must have a carrier and an IP address, such as ib0, ib0:carrier or ib0:mtu=4092",
    .apply = add_rule<InterfaceRule>,
    .beyond_sysfs = true};

} // namespace ib_ready
