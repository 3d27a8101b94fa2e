#include "diag/counters.hpp"

#include "diag/listing.hpp"
#include "diag/table.hpp"
#include "report/json.hpp"

#include <span>
#include <thread>

namespace ib_ready {

namespace {

struct PortCounters {
    std::string device;
    int port = 0;
    std::vector<CounterValue> values;
    // Why there are no values.
    Fault fault;
};

CounterValue counter_value(std::string name, uint64_t start, uint64_t end) {
    const bool saturated = is_saturated(name, end);
    uint64_t unit = 1;
    // The data counters count words of four bytes.
    if (name == "port_xmit_data" || name == "port_rcv_data") {
        name.replace(name.size() - 4, 4, "bytes");
        unit = 4;
    }
    if (end < start)
        return {name, std::nullopt, CounterValue::State::reset};
    if (saturated || end - start > UINT64_MAX / unit)
        return {name, std::nullopt, CounterValue::State::saturated};
    return {name, (end - start) * unit};
}

std::string_view counter_state_name(CounterValue::State state) {
    if (state == CounterValue::State::ok)
        return "ok";
    return state == CounterValue::State::reset ? "reset" : "saturated";
}

// The table has one column for each port, and one row for each counter.
std::string counter_table(std::span<const PortCounters> ports, const std::string& title) {
    Row header{{title}};
    std::map<std::string, Row> by_name;
    for (const PortCounters& port : ports) {
        header.cells.push_back(format_text("{}:{}", port.device, port.port));
        for (const CounterValue& counter : port.values) {
            std::vector<std::string>& cells = by_name[counter.name].cells;
            cells.resize(ports.size() + 1, "-");
            cells[0] = counter.name;
            cells[header.cells.size() - 1] =
                counter.value ? std::to_string(*counter.value) : std::string(counter_state_name(counter.state));
        }
    }
    std::vector<Row> rows{header};
    for (const auto& [name, row] : by_name)
        rows.push_back(row);
    return render_table(rows, false);
}

std::string counters_text(const std::vector<PortCounters>& ports, std::optional<Duration> window) {
    constexpr size_t ports_per_table = 4;
    const std::string title = window ? "CHANGE IN " + format_timespan(*window) : "TOTAL";
    std::vector<PortCounters> readable;
    std::string notes;
    for (const PortCounters& port : ports) {
        if (port.fault)
            notes += format_text("{}: {}\n", reason_code(port.fault.reason), printable(port.fault.message()));
        else
            readable.push_back(port);
    }
    std::vector<std::string> parts;
    for (size_t i = 0; i < readable.size(); i += ports_per_table)
        parts.push_back(counter_table({&readable[i], std::min(ports_per_table, readable.size() - i)}, title));
    if (!notes.empty())
        parts.push_back(notes);
    return join(parts, "\n");
}

Json port_counters_json(const PortCounters& port) {
    Json counters = Json::object();
    for (const CounterValue& counter : port.values)
        counters[counter.name] = {{"value", nullable(counter.value)},
                                  {"state", unless_empty(counter_state_name(counter.state))}};
    return {{"device", port.device},
            {"port", port.port},
            {"counters", counters},
            {"reason", unless_empty(reason_code(port.fault.reason))}};
}

PortCounters counters_of(const Port& port, const Counters* before) {
    PortCounters result{port.device, port.number, counter_values(port.details.counters, before), {}};
    if (!result.values.empty())
        return result;
    if (port.role_doubt || !port.reading.link.state)
        result.fault = link_fault(port);
    else if (port.details.fault)
        result.fault = failed_query(port.name(), "a query of its counters", port.details.fault);
    else if (!port.details.counters.empty())
        result.fault = fault_about(port.name(), Reason::unreadable, "could not be read at the start of the window");
    else
        result.fault = fault_about(port.name(), Reason::unsupported, "has no counters");
    return result;
}

} // namespace

std::vector<CounterValue> counter_values(const Counters& now, const Counters* before) {
    std::vector<CounterValue> values;
    for (const auto& [name, value] : now)
        if (before == nullptr || before->contains(name))
            values.push_back(counter_value(name, before == nullptr ? 0 : before->at(name), value));
    return values;
}

int run_counters(Session& session) {
    const Settings settings = without_rules(session.load_settings());
    const Time deadline = deadline_of(session.options, settings, forever);
    const std::optional<Duration> window = session.options.window;
    if (window >= deadline)
        throw UsageError("ib-ready: --window must be shorter than --timeout");

    const Group listed = listed_group(session.options, settings);
    CheckResult look = look_at_every_port(session, settings, {.all_counters = true});
    std::map<std::string, Counters> before;
    if (window && !ports_of(listed, look.snapshot).empty()) {
        for (const Port& port : look.snapshot.ports)
            before[port.id()] = port.details.counters;
        std::this_thread::sleep_for(std::min(*window, deadline - time_since_start()));
        look = look_at_every_port(session, settings, {.all_counters = true});
    }

    std::vector<PortCounters> ports;
    Fault worst;
    for (const Port& port : ports_of(listed, look.snapshot)) {
        ports.push_back(counters_of(port, window ? &before[port.id()] : nullptr));
        // Some devices have no counters, which must not fail the run.
        if (ports.back().fault.reason != Reason::unsupported)
            keep_worst(worst, ports.back().fault);
    }
    if (ports.empty()) {
        session.warn(look.assessment.line());
        worst = look.assessment.cause.fault;
    }
    const Json json{{"schema", schema},
                    {"window_seconds", nullable(window, to_seconds)},
                    {"ports", array_of(ports, port_counters_json)}};
    const int status =
        session.print(session.options.format == Format::json ? document(json) : counters_text(ports, window));
    return status == exit_status::ok ? status_for(worst.reason) : status;
}

} // namespace ib_ready
