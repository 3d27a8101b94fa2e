#include "os/run_in_child.hpp"

#include "os/timed_child.hpp"

namespace ib_ready {

Fault run_in_child(Loop& loop, Time deadline, const Child::Body& work,
                   const std::function<void(const std::string&)>& on_message) {
    TimedChild::End end = TimedChild::End::died;
    const TimedChild child(loop, {.silence = 5s, .deadline = deadline}, work, on_message, [&](TimedChild::End how) {
        end = how;
        loop.stop();
    });
    loop.run();
    if (end == TimedChild::End::died)
        return {Reason::no_resources, "the process that ib-ready works with has died"};
    if (end == TimedChild::End::timed_out)
        return {Reason::stalled, time_since_start() >= deadline ? "the time ran out" : "there was no progress for 5 s"};
    return {};
}

} // namespace ib_ready
