// The boot's one wait, which may span three processes: the gate that fails, its retry, and the gate again.
#pragma once

#include "run/session.hpp"

#include <cstdlib>

class BootWait {
public:
    // A wait that a person runs leaves no record, and goes by none.
    explicit BootWait(Session& session)
        : record_(session.record),
          is_run_by_unit_(session.options.mode == Mode::wait &&
                          (std::getenv("NOTIFY_SOCKET") != nullptr || !session.tree.is_live())) {
        if (is_run_by_unit_ && !record_.boot_time(BootTime::wait))
            earlier_start_ = record_.boot_time(BootTime::failed_start);
    }

    [[nodiscard]] bool continues_earlier_wait() const { return earlier_start_.has_value(); }
    [[nodiscard]] Duration waited() const { return program_start() + now() - earlier_start_.value_or(program_start()); }

    void record_success() { record(BootTime::wait, waited()); }
    void record_failure() { record(BootTime::failed_start, program_start()); }

private:
    using BootTime = RunRecord::BootTime;

    void record(BootTime key, Duration time) {
        if (is_run_by_unit_)
            record_.add_boot_time(key, time);
    }

    RunRecord& record_;
    bool is_run_by_unit_;
    std::optional<Duration> earlier_start_;
};
