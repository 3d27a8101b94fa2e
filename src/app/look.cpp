#include "app/look.hpp"

#include "app/fabric_access.hpp"
#include "core/wait/gate.hpp"
#include "sys/observe/observer.hpp"

#include <algorithm>

namespace ibready {
namespace {

bool has_stalled_read(const Look& look) {
    const std::vector<Fault>& faults = look.assessment.port_faults;
    return std::any_of(faults.begin(), faults.end(),
                       [](const Fault& fault) { return fault.reason == Reason::stalled; });
}

} // namespace

Time deadline_of(const Context& context, const Settings& settings, Time usual) {
    if (!context.options.sets("Timeout"))
        return usual;
    return settings.timeout == 0s ? std::min(usual, single_look_limit) : settings.timeout;
}

Look look_once(Context& context, const Settings& settings, const Extras& extras, Time deadline, bool needs_every_port) {
    ObserverOptions options;
    options.extras = extras;
    // One lost packet must not drain a node.
    if (has_fabric_rules(settings))
        options.fabric = fabric_options(context.tree, settings, 2, deadline);
    const bool impatient = context.options.sets("Timeout") && settings.timeout == 0s;

    Loop loop;
    Look look;
    const auto take = [&](const Snapshot& snapshot) { look = {snapshot, assess(snapshot, settings)}; };
    std::optional<Observer> observer;
    Timer timer(loop, [&] {
        take(observer->snapshot());
        loop.stop();
    });
    timer.set(deadline);
    observer.emplace(loop, context.tree, settings, context.record, options, [&](const Snapshot& snapshot) {
        take(snapshot);
        // A stalled port may yet answer, which is worth the wait if it could change the result.
        const bool could_change = needs_every_port || !look.assessment.passes();
        if (snapshot.complete && !snapshot.asking && (impatient || !could_change || !has_stalled_read(look)))
            loop.stop();
        else if (deadline == forever && !context.options.sets("Timeout"))
            timer.set(now() + single_look_limit); // no limit but for progress
    });
    loop.run();
    return look;
}

} // namespace ibready
