#include "config/modes.hpp"

namespace ib_ready {

// clang-format off
static constexpr auto mode_table = std::to_array<ModeTraits>({
    {.kind = RunKind::wait,
     .prints_verdict = true, .waits = true, .gates_boot = true, .notifies_errors = true,
     .journal = Journal::all_changes, .fallback = Fallback::saves},
    {.kind = RunKind::wait_retry,
     .prints_verdict = true, .waits = true, .gates_boot = true, .notifies_errors = true,
     .journal = Journal::all_changes, .fallback = Fallback::saves, .reloads = true, .has_deadline = false,
     .is_retry = true},
    {.kind = RunKind::check,
     .prints_verdict = true, .fallback = Fallback::saves, .applies_check_defaults = true},
    // This mode does not write to the journal. Otherwise each delayed unit would repeat what the gate has logged.
    {.kind = RunKind::check_retry,
     .prints_verdict = true, .waits = true, .fallback = Fallback::saves, .reloads = true,
     .applies_check_defaults = true, .has_deadline = false, .is_retry = true},
    // This mode writes to the journal only when the verdict changes. See log_if_new() in run/check.cpp.
    {.kind = RunKind::health_check,
     .prints_verdict = true, .journal = Journal::result, .fallback = Fallback::saves_and_uses,
     .applies_check_defaults = true},
    {.kind = RunKind::status,
     .prints_verdict = true, .applies_check_defaults = true, .shows_all_ports = true},
    // This mode sends READY=1 as soon as it has a verdict, even if the host is not ready.
    {.kind = RunKind::monitor,
     .notifies_errors = true, .journal = Journal::all_changes, .fallback = Fallback::saves_and_uses, .reloads = true,
     .applies_check_defaults = true, .has_deadline = false, .reserves_metrics_file = true},
    {.kind = RunKind::links},
    {.kind = RunKind::counters},
    {.kind = RunKind::probe},
    {.kind = RunKind::dump, .fallback = Fallback::uses, .applies_check_defaults = true},
    {.kind = RunKind::print_config},
    // This mode needs the record of what has worked, so that it can warn about lost ports.
    {.kind = RunKind::from_host, .applies_check_defaults = true},
    // This mode checks files that may be meant for other hosts.
    {.kind = RunKind::check_config, .reads_kernel_command_line = false},
    {.kind = RunKind::forget, .journal = Journal::result, .applies_check_defaults = true},
    {.kind = RunKind::help},
    {.kind = RunKind::version},
});
// clang-format on
static_assert(mode_table.size() == static_cast<size_t>(RunKind::version) + 1);

static RunKind run_kind_of(const Options& options) {
    switch (options.mode) {
    case Mode::wait:
        return options.retry ? RunKind::wait_retry : RunKind::wait;
    case Mode::check:
        if (options.retry)
            return RunKind::check_retry;
        return options.health ? RunKind::health_check : RunKind::check;
    case Mode::status:
        return RunKind::status;
    case Mode::monitor:
        return RunKind::monitor;
    case Mode::links:
        return RunKind::links;
    case Mode::counters:
        return RunKind::counters;
    case Mode::probe:
        return RunKind::probe;
    case Mode::dump:
        return RunKind::dump;
    case Mode::print_config:
        return options.from_host ? RunKind::from_host : RunKind::print_config;
    case Mode::check_config:
        return RunKind::check_config;
    case Mode::forget:
        return RunKind::forget;
    case Mode::version:
        return RunKind::version;
    case Mode::help:
        break;
    }
    return RunKind::help;
}

const ModeTraits& traits_of(const Options& options) {
    return *std::ranges::find(mode_table, run_kind_of(options), &ModeTraits::kind);
}

} // namespace ib_ready
