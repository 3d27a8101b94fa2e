// The wait of one boot may span three processes: the gate that gives up, the retry, and the restarted gate. This module
// passes state between them through /run/ib-ready/boot.
#pragma once

#include "run/session.hpp"

namespace ib_ready {

class BootWait {
public:
    // A wait that is started by hand neither reads nor writes that state.
    explicit BootWait(Session& session);

    [[nodiscard]] bool continues_earlier_wait() const { return earlier_start_.has_value(); }
    [[nodiscard]] Duration waited() const {
        return program_start() + time_since_start() - earlier_start_.value_or(program_start());
    }
    // Whether this unit has given up earlier in this boot. It must then not wait again, because each unit with Wants=
    // on it starts it again and would be delayed.
    [[nodiscard]] bool has_given_up_before() const { return has_given_up_before_; }
    [[nodiscard]] bool has_opened_before() const { return record_.boot_time(RunRecord::BootTime::wait).has_value(); }
    // Whether the retry has passed since the gate gave up. If so, the retry has already waited for Settle=.
    [[nodiscard]] bool follows_passed_retry() const { return follows_passed_retry_; }

    void record_success();
    // Call this for any failure, including invalid settings.
    void record_failure();
    void record_giving_up();

private:
    RunRecord& record_;
    bool is_retry_;
    bool is_run_by_unit_;
    std::optional<Duration> earlier_start_;
    bool has_given_up_before_ = false;
    bool follows_passed_retry_ = false;
};

} // namespace ib_ready
