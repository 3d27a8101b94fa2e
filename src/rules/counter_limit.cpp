#include "rules/counter_limit.hpp"

#include <cmath>

namespace ib_ready {

CounterLimit::CounterLimit(std::string_view text) {
    const size_t slash = text.find('/');
    const auto count = parse_digits(trim(text.substr(0, slash)));
    const std::string span(slash == std::string_view::npos ? "" : trim(text.substr(slash + 1)));
    if (!count || span.empty())
        throw BadValue("COUNT/SPAN, such as 2/1h or 0/10min");
    limit_ = *count;
    // A bare unit, as in 2/h, means one of that unit.
    span_ = finite_timespan_value(parse_timespan(span) ? span : "1" + span, 1ms);
}

std::vector<std::string> CounterLimit::counters() const {
    std::vector<std::string> names;
    std::ranges::copy_if(link_error_counters, std::back_inserter(names),
                         [&](const char* name) { return watches(name); });
    return names;
}

Fault CounterLimit::needs_root(const Port& port, const std::string& why) const {
    return fault_about(port.name(), Reason::no_access, format_text("cannot be judged by {}: {}", text(), why),
                       "run the check as root with a writable /run/ib-ready, or enable ib-ready-monitor");
}

// Checks that the port has usable counters. Counters that the port lacks are skipped. A saturated counter cannot rise
// any more. It fails the port if its maximum exceeds the limit, and is skipped otherwise.
Fault CounterLimit::counter_fault(const Port& port) const {
    const PortReading& reading = port.reading;
    Fault worst;
    bool has_usable_counter = false;
    for (const std::string& name : counters()) {
        if (std::ranges::count(reading.absent_counters, name) > 0)
            continue;
        if (!reading.counters.contains(name)) {
            const Fault why = reading.counter_faults.contains(name) ? reading.counter_faults.at(name) : Fault{};
            keep_worst(worst, unknown_value(port, name, why));
        } else if (!has_saturated(reading.counters, name)) {
            has_usable_counter = true;
            if (!port.history.contains(name))
                keep_worst(worst, needs_root(port, "no run of root has recorded " + name));
        } else if (const uint64_t maximum = reading.counters.at(name); maximum > limit_) {
            keep_worst(worst,
                       fault_about(port.name(), excess(maximum, name).reason,
                                   format_text("has {} saturated at {}, more than {} allows", name, maximum, text()),
                                   "reseat or replace the cable, then reset the counters of the port "
                                   "(perfquery -R) and run ib-ready --forget"));
        }
    }
    if (worst || has_usable_counter)
        return worst;
    return fault_about(port.name(), Reason::unsupported, format_text("has no usable counter for {}", text()));
}

Fault CounterLimit::history_fault(const Port& port, const Snapshot& snapshot) const {
    std::map<std::string, double> risen;
    double total = 0;
    // A caller that cannot save the history compares with root's last reading. If that reading is older than the span,
    // the rise may or may not lie within the span.
    double undated = 0;
    for (const auto& [name, history] : port.history) {
        if (!watches(name))
            continue;
        for (const Rise& rise : history.rises) {
            if (!snapshot.history_is_saved && rise.to == snapshot.taken_at && rise.to - rise.from > span_) {
                undated += static_cast<double>(rise.count);
            } else {
                risen[name] += rise.share(span_, snapshot.taken_at);
                total += rise.share(span_, snapshot.taken_at);
            }
        }
    }
    const auto limit = static_cast<double>(limit_);
    if (std::round(total) > limit) {
        const auto worst = std::ranges::max_element(risen, {}, [](const auto& item) { return item.second; });
        return excess(static_cast<uint64_t>(std::llround(total)), worst->first).about(port.name());
    }
    return std::round(total + undated) > limit ? needs_root(port, "its counters rose, but no run has recorded when")
                                               : Fault{};
}

Fault CounterLimit::judge(const Port& port, const Snapshot& snapshot) const {
    Fault fault = counter_fault(port);
    keep_worst(fault, history_fault(port, snapshot));
    return fault;
}

std::string saturated_counters(const Settings& settings, const Snapshot& snapshot) {
    std::set<std::string> saturated;
    for (const Port& port : snapshot.ports)
        for (const Rule* rule : rules_for(settings, &port))
            for (const std::string& name : rule->counters())
                if (!rule->is_default && has_saturated(port.reading.counters, name))
                    saturated.insert(name + " of " + port.name());
    if (saturated.empty())
        return "";
    return "saturated, and no longer counting: " + enumerate({saturated.begin(), saturated.end()}, 200);
}

} // namespace ib_ready
