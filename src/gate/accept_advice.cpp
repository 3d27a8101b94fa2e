#include "gate/accept_advice.hpp"

namespace ib_ready {

std::string way_to_accept(const Shortfall& shortfall, const Group& group, const Settings& settings) {
    const Member& culprit = shortfall.culprit;
    const Reason reason = culprit.fault.reason;
    const bool follows_record = group.has_default_count() && settings.requires_what_has_worked;
    const bool is_default_loss = follows_record && culprit.expected && !culprit.is_up;
    // These reasons may also mean that the port is not meant to be used.
    const bool may_be_unused = reason <= Reason::no_driver;
    const bool may_lack_infiniband = settings.infiniband == Expectation::automatic;

    const std::string before = is_default_loss
                                   ? format_text("this host had {} {} up before; ", shortfall.ports_expected,
                                                 shortfall.ports_expected == 1 ? "port" : "ports")
                                   : "";
    if (is_default_loss && shortfall.ports_up > 0)
        return format_text("{}to accept it with {}, {}", before, shortfall.ports_up, forget_advice);
    if (shortfall.is_empty && may_lack_infiniband && !culprit.name.empty() && group.ports.empty())
        return format_text("{}to accept it without InfiniBand, {}", before, forget_advice);
    if (shortfall.ports_ready > 0 && (may_be_unused || follows_record))
        return format_text("if the ready ports are enough, set MinPorts={}", shortfall.ports_ready);
    if (may_be_unused && may_lack_infiniband && !shortfall.is_empty && shortfall.ports_up == 0)
        return before + "if this host does not use InfiniBand, list its ports in Ignore=";
    return "";
}

} // namespace ib_ready
