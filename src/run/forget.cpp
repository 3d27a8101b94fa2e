#include "run/forget.hpp"

#include "run/check.hpp"

namespace ib_ready {

// A check starts the new record at once, so that the next loss is noticed even if root never checks again.
static std::string verdict_after_forgetting(Session& session) try {
    return check_host(session, session.load_settings(), {}).assessment.line();
} catch (const UsageError& error) {
    return std::string("unknown, since the settings are invalid: ") + error.what();
}

int run_forget(Session& session) {
    if (geteuid() != 0) {
        session.warn("only root can run --forget");
        return exit_status::cannot_tell;
    }
    try {
        session.worked.forget();
    } catch (const std::system_error& error) {
        session.warn(std::string("cannot forget the record in ") + error.what());
        return exit_status::cannot_tell;
    }
    session.log_result({.severity = Severity::notice, .message = "--forget: the host is accepted as it is now"});
    session.print("Forgot which ports have worked, their rates and their link history.\nThe verdict is now " +
                  verdict_after_forgetting(session) + "\n");
    return exit_status::ok;
}

} // namespace ib_ready
