#include "app/listing.hpp"
#include "app/look.hpp"
#include "app/modes/modes.hpp"
#include "app/sources.hpp"
#include "core/output/config.hpp"
#include "core/output/from_host.hpp"
#include "core/output/json.hpp"
#include "core/wait/gate.hpp"

#include <algorithm>

namespace ibready {
namespace {

int print_from_host(Context& context) {
    Settings settings = without_rules(load_settings(context.options, context.host));
    if (context.options.cabling)
        settings.groups.emplace_back().neighbor = NeighborRule{"*", {}, {}};
    Extras extras;
    extras.rate = true;
    const Look look = look_once(context, settings, extras, deadline_of(context, settings, single_look_limit), true);

    const std::vector<Port>& ports = look.snapshot.ports;
    for (size_t i = 0; i < ports.size(); ++i) {
        // A drop-in that silently lacks a working port would pass a host without it.
        const Fault& fault = look.assessment.port_faults[i];
        if (fault && (can_pin(ports[i]) || fault.reason == Reason::stalled || cannot_tell(fault.reason))) {
            context.warn("cannot pin this host: " + std::string(code(fault.reason)) + ": " + fault.detail);
            return status_for(fault.reason);
        }
    }
    if (std::none_of(ports.begin(), ports.end(), can_pin)) {
        context.warn("this host has no ready port to pin: " + look.assessment.line());
        return exit_status::not_ready;
    }
    const auto pinned = context.options.cabling ? pinned_cabling : pinned_ports;
    return context.print(pinned(look.snapshot, context.host)) ? exit_status::ok : exit_status::not_ready;
}

} // namespace

int run_print_config(Context& context) {
    if (context.options.from_host)
        return print_from_host(context);
    const std::vector<Section> sections = with_defaults(load_sections(context.options, context.host), context.host);
    const bool json = context.options.format == Format::json;
    return context.print(json ? config_json(sections) : config_text(sections)) ? exit_status::ok
                                                                               : exit_status::not_ready;
}

} // namespace ibready
