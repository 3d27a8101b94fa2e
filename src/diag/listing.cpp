#include "diag/listing.hpp"

namespace ib_ready {

Settings without_rules(Settings settings) {
    if (settings.infiniband == Expectation::off)
        settings.infiniband = Expectation::automatic;
    settings.unmatched_fails = false;
    for (Group& group : settings.groups)
        group = {.name = group.name, .ports = group.ports, .rules = {}};
    return settings;
}

Group listed_group(const Options& options, const Settings& settings) {
    // --ports sets the unnamed group, which is the first of either list.
    for (const std::vector<Group>* groups : {&settings.inactive_groups, &settings.groups})
        if (options.sets("Ports") && !groups->empty() && groups->front().name.empty())
            return groups->front();
    return {};
}

std::vector<Port> ports_of(const Group& group, const Snapshot& snapshot) {
    std::vector<Port> ports;
    std::ranges::copy_if(snapshot.ports, std::back_inserter(ports),
                         [&](const Port& port) { return group.contains(port); });
    return ports;
}

CheckResult look_at_every_port(Session& session, const Settings& settings, const DetailRequest& request,
                               Time usual_deadline) {
    return look_once(session, settings, request,
                     {.deadline = deadline_of(session.options, settings, usual_deadline),
                      .ends_on_stall = !session.options.sets("Timeout")});
}

} // namespace ib_ready
