#include "diag/diag.hpp"

Settings without_rules(Settings settings) {
    if (settings.infiniband == Expectation::off)
        settings.infiniband = Expectation::automatic;
    for (Group& group : settings.groups)
        group = {.name = group.name, .ports = group.ports, .rules = {}};
    return settings;
}

std::vector<Port> listed_ports(const Options& options, const Settings& settings, const Snapshot& snapshot) {
    // Flags set the unnamed group, which comes first.
    const Group everything;
    const Group& group =
        options.sets("Ports") && settings.groups.front().name.empty() ? settings.groups.front() : everything;
    std::vector<Port> ports;
    std::ranges::copy_if(snapshot.ports, std::back_inserter(ports),
                         [&](const Port& port) { return group.holds(port); });
    return ports;
}

Look look_at_every_port(Session& session, const Settings& settings, const Details& details, Time usual_deadline) {
    const bool has_timeout = session.options.sets("Timeout");
    return look_once(session, settings, details,
                     {deadline_of(session.options, settings, usual_deadline), true,
                      has_timeout ? Terms::Stalls::always : Terms::Stalls::end_it});
}
