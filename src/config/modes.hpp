// This module says what each mode does. Other code asks for a trait, and does not test the flags that select a mode.
#pragma once

#include "config/options.hpp"

namespace ib_ready {

// A mode, together with the flags that change what it does.
enum class RunKind {
    wait,
    // --retry without a mode flag.
    wait_retry,
    check,
    // --check --retry. units/hold.in runs it to delay a unit until the host is ready.
    check_retry,
    // --check --health
    health_check,
    status,
    monitor,
    links,
    counters,
    probe,
    dump,
    print_config,
    // --print-config --from-host
    from_host,
    check_config,
    forget,
    help,
    version,
};

// What a mode does with the copy of the last valid settings in /run.
enum class Fallback {
    none,
    // It updates the copy, except from a --config file or with an unread MKeyFile=. Invalid settings are an error.
    saves,
    // It uses the copy while the settings are invalid, and never updates it.
    uses,
    // It does both. The modes that drain nodes need this, so that a typo cannot keep a faulty node in service.
    saves_and_uses,
};

// What a mode writes to the journal.
enum class Journal {
    nothing,
    // One entry with the result of the run.
    result,
    // Each change of the host.
    all_changes,
};

struct ModeTraits {
    RunKind kind{};
    // It prints one verdict to standard output.
    bool prints_verdict = false;
    // It polls until the host is ready. Its progress and READY=1 go to the notify socket, if there is one.
    bool waits = false;
    // It is a part of the boot's wait, so the groups with When=boot apply, and so does Settle=.
    bool gates_boot = false;
    // It tells systemd of an error that ends the program.
    bool notifies_errors = false;
    Journal journal = Journal::nothing;
    Fallback fallback = Fallback::none;
    // It reads the settings again when a file changes.
    bool reloads = false;
    // It requires that whatever has worked on this machine still works. --unit turns this off, so that the default
    // rules never delay a unit at boot.
    bool applies_check_defaults = false;
    bool has_deadline = true;
    // It takes over from a wait that has failed. It polls more slowly, and holds no verbs handle between polls.
    bool is_retry = false;
    // It reads all values that --status shows, including those of ports that do not count.
    bool shows_all_ports = false;
    // It keeps other runs from writing its metrics file.
    bool reserves_metrics_file = false;
    bool reads_kernel_command_line = true;
};

const ModeTraits& traits_of(const Options& options);

} // namespace ib_ready
