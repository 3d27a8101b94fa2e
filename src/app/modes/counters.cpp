#include "app/listing.hpp"
#include "app/look.hpp"
#include "app/modes/modes.hpp"
#include "app/sources.hpp"
#include "core/judge/rules.hpp"
#include "core/output/json.hpp"
#include "core/settings/error.hpp"
#include "sys/base/loop.hpp"

#include <thread>

namespace ibready {
namespace {

PortCounters counters_of(const Port& port, const Counters* before) {
    PortCounters result{port.device, port.number, counter_values(port.reading.counters, before), {}};
    if (!result.values.empty())
        return result;
    if (port.role_doubt || !port.reading.link.state)
        result.fault = link_fault(port);
    else if (!port.reading.counters.empty())
        result.fault = {Reason::unreadable, port.name() + " could not be read at the start of the window"};
    else
        result.fault = {Reason::unsupported, port.name() + " has no counters"};
    return result;
}

} // namespace

int run_counters(Context& context) {
    const Settings settings = without_rules(load_settings(context.options, context.host));
    const Time deadline = deadline_of(context, settings, forever);
    const std::optional<Duration> window = context.options.window;
    if (window >= deadline)
        throw UsageError("ib-ready: --window must be shorter than --timeout");
    Extras extras;
    extras.all_counters = true;

    Look look = look_once(context, settings, extras, deadline, true);
    std::map<std::string, Counters> before;
    if (window && !listed_ports(context, settings, look.snapshot).empty()) {
        for (const Port& port : look.snapshot.ports)
            before[port.id()] = port.reading.counters;
        std::this_thread::sleep_for(std::min(*window, deadline - now()));
        look = look_once(context, settings, extras, deadline, true);
    }

    std::vector<PortCounters> ports;
    Fault worst;
    for (const Port& port : listed_ports(context, settings, look.snapshot)) {
        ports.push_back(counters_of(port, window ? &before[port.id()] : nullptr));
        // A device without counters is an answer, not a failure.
        if (ports.back().fault.reason != Reason::unsupported)
            keep_farthest(worst, ports.back().fault);
    }
    if (ports.empty()) {
        context.warn(look.assessment.line());
        worst = look.assessment.cause.fault;
    }
    const bool json = context.options.format == Format::json;
    if (!context.print(json ? counters_json(ports, window) : counters_text(ports, window)))
        return exit_status::not_ready;
    return status_for(worst.reason);
}

} // namespace ibready
