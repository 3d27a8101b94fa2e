#include "run/boot_wait.hpp"

#include "os/unit_name.hpp"

#include <cstdlib>

namespace ib_ready {

using BootTime = RunRecord::BootTime;

constexpr const char* retry_passed_mark = "retry_passed";

// Each unit has its own mark. Otherwise the failure of a site's own unit would make the gate skip its first wait.
static std::string gave_up_mark() { return "gave_up:" + own_unit_name(); }

BootWait::BootWait(Session& session)
    : record_(session.record), is_retry_(session.traits.is_retry),
      is_run_by_unit_(session.traits.gates_boot &&
                      (std::getenv("NOTIFY_SOCKET") != nullptr || !session.tree.is_live())) {
    if (!is_run_by_unit_)
        return;
    if (!record_.boot_time(BootTime::wait))
        earlier_start_ = record_.boot_time(BootTime::failed_start);
    has_given_up_before_ = !is_retry_ && record_.has_boot_mark(gave_up_mark());
    follows_passed_retry_ = has_given_up_before_ && record_.has_boot_mark(retry_passed_mark);
    if (follows_passed_retry_)
        record_.set_boot_mark(retry_passed_mark, false);
}

// After a retry the gate runs once more. Only that run ends the boot's wait.
void BootWait::record_success() {
    if (is_run_by_unit_ && is_retry_)
        record_.set_boot_mark(retry_passed_mark, true);
    else if (is_run_by_unit_)
        record_.add_boot_time(BootTime::wait, waited());
}

void BootWait::record_failure() {
    if (is_run_by_unit_)
        record_.add_boot_time(BootTime::failed_start, program_start());
}

void BootWait::record_giving_up() {
    record_failure();
    if (!is_run_by_unit_)
        return;
    record_.set_boot_mark(gave_up_mark(), true);
    record_.set_boot_mark(retry_passed_mark, false);
}

} // namespace ib_ready
