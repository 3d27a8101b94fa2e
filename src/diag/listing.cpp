#include "diag/diag.hpp"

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

Look look_at_every_port(Session& session, const Settings& settings, const Details& details, Time usual_deadline) {
    return look_once(session, settings, details,
                     {.deadline = deadline_of(session.options, settings, usual_deadline),
                      .ends_on_stall = !session.options.sets("Timeout")});
}

Fault run_in_child(Loop& loop, Time deadline, const Child::Body& work,
                   const std::function<void(const std::string&)>& on_message) {
    // Marks the end of the work. All real messages are longer.
    const std::string done = ".";
    Fault outcome{Reason::no_resources, "the process that ib-ready works with has died"};
    Timer timer(loop, [&] {
        if (outcome)
            outcome = {Reason::stalled, now() >= deadline ? "the time ran out" : "there was no progress for 5 s"};
        loop.stop();
    });
    timer.set(std::min(deadline, now() + stalled_after));
    const auto body = [&](const Channel& channel) {
        work(channel);
        channel.send(done);
    };
    const Child child(loop, body, [&](const std::optional<std::string>& message) {
        timer.set(std::min(deadline, now() + stalled_after));
        if (!message)
            loop.stop();
        else if (*message == done)
            outcome = {};
        else
            on_message(*message);
    });
    loop.run();
    return outcome;
}
