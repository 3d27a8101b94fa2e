#include "report/formats.hpp"

#include "report/verdict_json.hpp"

namespace ib_ready {

namespace {

std::string label(std::string_view name, std::string_view value) {
    std::string escaped;
    for (const char letter : printable(value))
        escaped.append(letter == '\\' ? 2 : 1, letter);
    return format_text("{}=\"{}\"", name, escaped);
}

class Gauge {
public:
    Gauge(std::string_view name, std::string_view help) : name_(name), help_(help) {}

    template <typename Number> Gauge& add(Number value, const std::string& labels = "") {
        samples_ += format_text("ib_ready_{}{} {}\n", name_, labels.empty() ? "" : "{" + labels + "}", value);
        return *this;
    }

    [[nodiscard]] std::string text() const {
        if (samples_.empty())
            return "";
        return format_text("# HELP ib_ready_{0} {1}\n# TYPE ib_ready_{0} gauge\n{2}", name_, help_, samples_);
    }

private:
    std::string_view name_;
    std::string_view help_;
    std::string samples_;
};

std::string port_gauges(const Snapshot& snapshot, const Assessment& assessment) {
    Gauge ready("port_ready", "Whether a counted port meets its rules.");
    Gauge sm_lid("port_sm_lid", "The LID of the subnet manager, as a counted port knows it.");
    for (const Port& port : snapshot.ports) {
        if (!port.counted())
            continue;
        const std::string labels = label("device", port.device) + "," + label("port", std::to_string(port.number));
        ready.add(assessment.fault_of(port) ? 0 : 1, labels);
        if (port.reading.link.sm_lid)
            sm_lid.add(*port.reading.link.sm_lid, labels);
    }
    return ready.text() + sm_lid.text();
}

std::string prometheus_text(const Snapshot& snapshot, const Assessment& assessment, std::optional<Duration> boot_wait) {
    Gauge verdict("verdict", "1 for the present verdict on this host, 0 for the others.");
    for (const Verdict each : {Verdict::ready, Verdict::not_ready, Verdict::no_infiniband})
        verdict.add(each == assessment.verdict ? 1 : 0, label("verdict", verdict_name(each)));
    Gauge reason("reason", "1 for the reason why this host is not ready. Absent otherwise.");
    if (!assessment.passes())
        reason.add(1, label("reason", reason_code(assessment.reason())));
    Gauge boot("boot_wait_seconds", "How long the gate waited in this boot until the host was ready.");
    if (boot_wait)
        boot.add(to_seconds(*boot_wait));

    return verdict.text() + reason.text() +
           Gauge("ports_ready", "Ports that are counted and ready.").add(assessment.ready_ports).text() +
           Gauge("ports_wanted", "Ports that the rules ask for.").add(assessment.wanted_ports).text() +
           Gauge("settings_ok", "0 while the settings on disk are invalid, and older ones are in force.")
               .add(assessment.settings_error.empty() ? 1 : 0)
               .text() +
           port_gauges(snapshot, assessment) + boot.text();
}

std::string nagios_line(const Assessment& assessment) {
    const std::string_view failed = cannot_tell(assessment.reason()) ? "UNKNOWN" : "CRITICAL";
    // A host can pass with fewer ports than wanted: without InfiniBand, or where groups overlap. The threshold is then
    // left out, or graphs would show the pass as critical.
    const bool passes_with_fewer = assessment.passes() && assessment.ready_ports < assessment.wanted_ports;
    const std::string critical = passes_with_fewer ? "" : format_text("{}:", assessment.wanted_ports);
    return format_text("IB {} - {} | ready_ports={};;{};0 wanted_ports={};;;0\n", assessment.passes() ? "OK" : failed,
                       assessment.line(), assessment.ready_ports, critical, assessment.wanted_ports);
}

} // namespace

std::string verdict_text(Format format, const Snapshot& snapshot, const Assessment& assessment,
                         std::optional<Duration> boot_wait) {
    if (format == Format::json)
        return verdict_json(snapshot, assessment);
    if (format == Format::prometheus)
        return prometheus_text(snapshot, assessment, boot_wait);
    return format == Format::nagios ? nagios_line(assessment) : assessment.line() + "\n";
}

int nagios_status(int status) {
    constexpr int critical = 2;
    constexpr int unknown = 3;
    if (status == exit_status::ok)
        return status;
    return status == exit_status::not_ready ? critical : unknown;
}

} // namespace ib_ready
