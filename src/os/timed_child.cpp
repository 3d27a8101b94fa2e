#include "os/timed_child.hpp"

namespace ib_ready {

// The child sends this after its work. All real messages are longer.
constexpr const char* end_of_work = ".";

static Child::Body with_end_mark(const Child::Body& work) {
    return [work](const Channel& channel) {
        work(channel);
        channel.send(end_of_work);
    };
}

TimedChild::TimedChild(Loop& loop, const Limits& limits, const Child::Body& work, OnMessage on_message, OnEnd on_end)
    : limits_(limits), on_message_(std::move(on_message)), on_end_(std::move(on_end)),
      timer_(loop, [this] { end(End::timed_out); }),
      child_(loop, with_end_mark(work), [this](const std::optional<std::string>& message) { receive(message); }) {
    restart_timer();
}

void TimedChild::restart_timer() { timer_.set(std::min(limits_.deadline, time_since_start() + limits_.silence)); }

void TimedChild::receive(const std::optional<std::string>& message) {
    if (!message)
        return end(End::died);
    restart_timer();
    if (*message == end_of_work)
        has_finished_ = true;
    else
        on_message_(*message);
}

void TimedChild::end(End unless_finished) const {
    // Call a copy, because the callback may destroy this object.
    const OnEnd on_end = on_end_;
    on_end(has_finished_ ? End::finished : unless_finished);
}

} // namespace ib_ready
