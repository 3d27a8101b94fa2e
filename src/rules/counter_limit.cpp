#include "rules/counter_limit.hpp"

CounterLimit::CounterLimit(std::string_view text) {
    const size_t slash = text.find('/');
    const auto count = parse_digits(trim(text.substr(0, slash)));
    const std::string span(slash == std::string_view::npos ? "" : trim(text.substr(slash + 1)));
    if (!count || span.empty())
        throw BadValue("COUNT/SPAN, such as 2/1h or 0/10min");
    most_ = *count;
    // As in 2/h.
    span_ = finite_timespan_value(parse_timespan(span) ? span : "1" + span, 1ms);
}

// A port need not have all the counters, but those that it has must still be able to count.
Fault CounterLimit::counter_fault(const Port& port) const {
    const auto& faults = port.reading.counter_faults;
    Fault worst;
    bool has_some = false;
    for (const std::string& name : counters()) {
        const Fault why = faults.contains(name) ? faults.at(name) : Fault{};
        has_some |= why.reason != Reason::unsupported;
        if (!port.reading.counters.contains(name) && why.reason != Reason::unsupported)
            keep_worst(worst, unknown_value(port, name, why));
        if (has_saturated(port.reading.counters, name))
            keep_worst(worst, {.reason = Reason::unsupported,
                               .detail = fmt::format("{} of {} is saturated, so {}= can no longer count", name,
                                                     port.name(), setting->key),
                               .cure = "check the cable, then reset the counters of the port (perfquery -R)"});
    }
    return has_some ? worst
                    : Fault{Reason::unsupported, fmt::format("{} has no counter for {}=", port.name(), setting->key)};
}

Fault CounterLimit::judge(const Port& port, const Snapshot& snapshot) const {
    const auto needs_root = [&](const std::string& why) {
        return Fault{.reason = Reason::no_access,
                     .detail = fmt::format("{} cannot be judged on {}: {}", text(), port.name(), why),
                     .cure = "run the check as root with a writable /run/ib-ready, or enable ib-ready-monitor"};
    };
    uint64_t certain = 0;
    uint64_t possible = 0;
    for (const Rise& rise : rises(port.history)) {
        certain += snapshot.taken_at - rise.earliest < span_ ? rise.count : 0;
        possible += snapshot.taken_at - rise.latest < span_ ? rise.count : 0;
    }
    if (certain > most_)
        return excess(certain).prefixed(port.name());
    if (possible > most_)
        return needs_root("its counters rose, but no run has recorded when");
    if (Fault fault = counter_fault(port))
        return fault;
    const bool has_no_past = port.history.starts_with_this_run && snapshot.is_single_live_look;
    return has_no_past ? needs_root("no run has left a history, and this one cannot") : Fault{};
}

std::string blind_spots(const Settings& settings, const Snapshot& snapshot) {
    std::set<std::string> saturated;
    bool lacks_history = false;
    for (const Port& port : snapshot.ports) {
        lacks_history |= port.history.starts_with_this_run && !snapshot.is_single_live_look;
        for (const Rule* rule : rules_for(settings, &port))
            for (const std::string& name : rule->counters())
                if (has_saturated(port.reading.counters, name))
                    saturated.insert(name + " of " + port.name());
    }
    std::vector<std::string> sentences;
    if (lacks_history)
        sentences.emplace_back(
            "MaxFlaps= and MaxLinkErrors= count only from the start of this run, which has no history in /run");
    if (!saturated.empty())
        sentences.push_back("saturated, and no longer counting: " +
                            enumerate({saturated.begin(), saturated.end()}, 200));
    return join(sentences, "; ");
}
