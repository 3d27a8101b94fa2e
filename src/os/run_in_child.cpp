#include "os/run_in_child.hpp"

namespace ib_ready {

Fault run_in_child(Loop& loop, Time deadline, const Child::Body& work,
                   const std::function<void(const std::string&)>& on_message) {
    constexpr Duration longest_silence = 5s;
    // Marks the end of the work. All real messages are longer.
    const std::string done = ".";
    Fault outcome{Reason::no_resources, "the process that ib-ready works with has died"};
    Timer timer(loop, [&] {
        if (outcome)
            outcome = {Reason::stalled,
                       time_since_start() >= deadline ? "the time ran out" : "there was no progress for 5 s"};
        loop.stop();
    });
    timer.set(std::min(deadline, time_since_start() + longest_silence));
    const auto body = [&](const Channel& channel) {
        work(channel);
        channel.send(done);
    };
    const Child child(loop, body, [&](const std::optional<std::string>& message) {
        timer.set(std::min(deadline, time_since_start() + longest_silence));
        if (!message)
            loop.stop();
        else if (*message == done)
            outcome = {};
        else
            on_message(*message);
    });
    loop.run();
    return outcome;
}

} // namespace ib_ready
