#include "app/modes/modes.hpp"
#include "core/output/metrics.hpp"
#include "core/settings/error.hpp"
#include "core/text.hpp"
#include "sys/base/loop.hpp"
#include "sys/report/notifier.hpp"

#include <csignal>

namespace ibready {
namespace {

int run_mode(const Options& options) {
    if (options.mode == Mode::help || options.mode == Mode::version) {
        const std::string text = options.mode == Mode::help ? help_text() : "ib-ready " IB_READY_VERSION "\n";
        return write_all(STDOUT_FILENO, text) == 0 ? exit_status::ok : exit_status::not_ready;
    }
    const std::map<Mode, int (*)(Context&)> modes{
        {Mode::wait, run_wait},
        {Mode::check, run_check},
        {Mode::status, run_check},
        {Mode::monitor, run_monitor},
        {Mode::links, run_links},
        {Mode::counters, run_counters},
        {Mode::print_config, run_print_config},
    };
    Context context(options);
    return options.retry ? run_retry(context) : modes.at(options.mode)(context);
}

int run_program(const std::vector<std::string>& words) {
    bool nagios = asks_for_nagios(words);
    bool is_service = false;
    const auto fail = [&](int status, const std::string& message) {
        if (is_service)
            Notifier().status(message);
        // Nagios reads standard output alone.
        write_all(nagios ? STDOUT_FILENO : STDERR_FILENO, (nagios ? "IB UNKNOWN - " : "") + message + "\n");
        return status;
    };
    int status = exit_status::ok;
    try {
        const Options options = parse_options(words);
        nagios = options.format == Format::nagios;
        is_service = options.mode == Mode::wait || options.mode == Mode::monitor;
        status = run_mode(options);
    } catch (const UsageError& error) {
        status = fail(exit_status::usage, error.what());
    } catch (const std::exception& error) {
        status = fail(exit_status::cannot_tell, "ib-ready: " + printable(error.what()));
    }
    return nagios ? nagios_status(status) : status;
}

} // namespace
} // namespace ibready

int main(int count, char** words) {
    ibready::now(); // starts the clock that deadlines count from
    ibready::open_standard_descriptors();
    // A reader that has gone must not turn a verdict into a death by signal.
    std::signal(SIGPIPE, SIG_IGN); // NOLINT(cert-err33-c): cannot fail for this signal
    return ibready::run_program({words + std::min(count, 1), words + count});
}
