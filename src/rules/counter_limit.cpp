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
    const Reading& reading = port.reading;
    Fault worst;
    bool has_some = false;
    for (const std::string& name : counters()) {
        const auto value_of = reading.counters.find(name);
        const auto why = reading.counter_faults.find(name);
        has_some |= value_of != reading.counters.end();
        if (value_of == reading.counters.end()) {
            if (why == reading.counter_faults.end() || why->second.reason != Reason::unsupported)
                keep_worst(worst,
                           unknown_value(port, name, why == reading.counter_faults.end() ? Fault{} : why->second));
        } else if (is_saturated(name, value_of->second)) {
            keep_worst(worst, {.reason = Reason::unsupported,
                               .detail = fmt::format("{} of {} is saturated, so {}= can no longer count", name,
                                                     port.name(), setting->key),
                               .cure = "check the cable, then reset the counters of the port (perfquery -R)"});
        }
    }
    return has_some || worst
               ? worst
               : Fault{Reason::unsupported, fmt::format("{} has no counter for {}=", port.name(), setting->key)};
}

Fault CounterLimit::judge(const Port& port, const Snapshot& snapshot) const {
    uint64_t certain = 0;
    uint64_t possible = 0;
    for (const Rise& rise : rises(port.history)) {
        certain += snapshot.taken_at - rise.earliest < span_ ? rise.count : 0;
        possible += snapshot.taken_at - rise.latest < span_ ? rise.count : 0;
    }
    if (certain > most_)
        return excess(certain).prefixed(port.name());
    if (possible > most_)
        return {.reason = Reason::no_access,
                .detail = fmt::format("{} may be past {}: its counters rose, but no run of root has recorded when",
                                      port.name(), text()),
                .cure = "run the check as root, or enable ib-ready-monitor"};
    return counter_fault(port);
}
