#include "config/flags.hpp"
#include "diag/check_config.hpp"
#include "diag/counters.hpp"
#include "diag/dump.hpp"
#include "diag/from_host.hpp"
#include "diag/links.hpp"
#include "diag/print_config.hpp"
#include "diag/probe.hpp"
#include "diag/status.hpp"
#include "os/unit_name.hpp"
#include "run/forget.hpp"
#include "run/monitor.hpp"
#include "run/wait.hpp"

#include <csignal>
#include <filesystem>

namespace ib_ready {

static Format chosen_format = Format::text;
// Whether the mode prints a verdict to standard output. Assumed until the command line has been parsed.
static bool prints_verdict = true;

// The texts are constants, because even throwing an exception needs memory. They are in the order of Format.
static void exit_out_of_memory() {
    constexpr std::array texts{
        "no-resources: ib-ready is out of memory\n",
        R"({"schema":1,"verdict":"not-ready","reason":"no-resources",)"
        R"("message":"no-resources: ib-ready is out of memory"})"
        "\n",
        "IB UNKNOWN - no-resources: ib-ready is out of memory\n",
        "ib_ready_reason{reason=\"no-resources\"} 1\n",
    };
    write_all(prints_verdict ? STDOUT_FILENO : STDERR_FILENO,
              texts.at(prints_verdict ? static_cast<size_t>(chosen_format) : 0));
    _exit(exit_status::cannot_tell);
}

// When running as ib-ready.service, records the command line, because ib-ready-retry.service must use the same flags.
// This runs before the flags are parsed, so that invalid flags stop the retry too.
static void record_gate_command(const std::vector<std::string>& words) {
    if (std::getenv("NOTIFY_SOCKET") == nullptr || own_unit_name() != "ib-ready.service")
        return;
    std::error_code ignored_error;
    std::string command = std::filesystem::read_symlink("/proc/self/exe", ignored_error).string() + '\0';
    for (const std::string& word : words)
        command += word + '\0';
    write_record_file("gate-command", command);
}

static int run_mode(const Options& options) {
    const RunKind kind = traits_of(options).kind;
    if (kind == RunKind::help || kind == RunKind::version) {
        const std::string text = kind == RunKind::help ? help_text() : "ib-ready " IB_READY_VERSION "\n";
        return write_all(STDOUT_FILENO, text) == 0 ? exit_status::ok : exit_status::not_ready;
    }
    const std::map<RunKind, int (*)(Session&)> modes{
        {RunKind::wait, run_wait},
        {RunKind::wait_retry, run_wait},
        {RunKind::check, run_check},
        {RunKind::check_retry, run_wait},
        {RunKind::health_check, run_health_check},
        {RunKind::status, run_status},
        {RunKind::monitor, run_monitor},
        {RunKind::links, run_links},
        {RunKind::counters, run_counters},
        {RunKind::probe, run_probe},
        {RunKind::dump, run_dump},
        {RunKind::print_config, run_print_config},
        {RunKind::from_host, run_from_host},
        {RunKind::check_config, run_check_config},
        {RunKind::forget, run_forget},
    };
    Session session(options);
    const int status = modes.at(kind)(session);
    session.metrics.flush();
    return status;
}

static int run_program(const std::vector<std::string>& words) {
    bool notifies_systemd = false;
    const auto fail = [&](int status, const std::string& message) {
        if (notifies_systemd)
            Notifier().status(message);
        // Nagios reads standard output alone.
        const bool nagios = chosen_format == Format::nagios;
        write_all(nagios ? STDOUT_FILENO : STDERR_FILENO, (nagios ? "IB UNKNOWN - " : "") + message + "\n");
        return status;
    };
    try {
        record_gate_command(words);
        const Options options = parse_options(words);
        notifies_systemd = traits_of(options).notifies_errors;
        prints_verdict = traits_of(options).prints_verdict && !options.quiet;
        return run_mode(options);
    } catch (const UsageError& error) {
        return fail(exit_status::usage, error.what());
    } catch (const NoResources& error) {
        const Assessment assessment{.cause = {.fault = {Reason::no_resources, error.what()}},
                                    .host = short_host_name()};
        if (!prints_verdict)
            return fail(assessment.status(), assessment.line());
        if (notifies_systemd)
            Notifier().status(assessment.line());
        write_all(STDOUT_FILENO, verdict_text(chosen_format, {}, assessment));
        return assessment.status();
    } catch (const std::exception& error) {
        return fail(exit_status::cannot_tell, "ib-ready: " + printable(error.what()));
    }
}

} // namespace ib_ready

int main(int count, char** words) {
    using namespace ib_ready;
    time_since_start(); // starts the clock that deadlines count from
    const std::span arguments(words + std::min(count, 1), words + count);
    chosen_format = format_asked_for(arguments);
    std::set_new_handler(exit_out_of_memory);
    open_standard_descriptors();
    // A reader that has gone must not turn a verdict into a death by signal.
    std::signal(SIGPIPE, SIG_IGN); // NOLINT(cert-err33-c): cannot fail for this signal
    const int status = run_program({arguments.begin(), arguments.end()});
    return chosen_format == Format::nagios ? nagios_status(status) : status;
}
