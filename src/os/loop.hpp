// This module has the clock, and the event loop on sd-event.
#pragma once

#include "base/time.hpp"
#include "os/files.hpp"

#include <functional>
#include <systemd/sd-event.h>

namespace ib_ready {

// This uses the monotonic clock, so that setting the wall clock does not move a deadline.
Time time_since_start();
// The monotonic time from which time_since_start() counts. It can be compared between the processes of one boot.
Duration program_start();

// The class Signal blocks its signal, and leaves it blocked. This undoes that.
void unblock_signal(int number);

class Loop {
public:
    using Callback = std::function<void()>;

    Loop();

    // Rethrows an exception from a callback. Otherwise sd-event would only disable the source, and the gate would hang.
    void run();
    void run_until(Time limit);
    void stop() { stopped_ = true; }
    void feed_watchdog();

private:
    friend class Source;
    Handle<sd_event, sd_event_unref> event_;
    std::exception_ptr failure_;
    bool stopped_ = false;
};

// A callback may destroy its own source.
class Source {
public:
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    ~Source();

protected:
    Source(Loop& loop, Loop::Callback callback) : loop_(loop), callback_(std::move(callback)) {}

    [[nodiscard]] sd_event* event() const { return loop_.event_.get(); }
    // sd-event's callbacks differ only in the arguments between the first and the last.
    template <typename... Rest> static int on_event(sd_event_source* /*source*/, Rest... rest) {
        return dispatch(std::get<void*>(std::tuple(rest...)));
    }

    sd_event_source* source_ = nullptr;

private:
    static int dispatch(void* self);

    Loop& loop_;
    Loop::Callback callback_;
};

class Timer : Source {
public:
    Timer(Loop& loop, Loop::Callback callback);
    // Pass `forever` to disarm the timer.
    void set(Time when);
};

class Readable : Source {
public:
    Readable(Loop& loop, int descriptor, Loop::Callback callback);
};

class Signal : Source {
public:
    Signal(Loop& loop, int number, Loop::Callback callback);
};

// Runs the callback when an entry is added to or removed from a folder.
class FolderChange : Source {
public:
    FolderChange(Loop& loop, Loop::Callback callback) : Source(loop, std::move(callback)) {}
    // Replaces the folder that was watched before. A folder that cannot be watched raises no events.
    void watch(const char* folder);
};

} // namespace ib_ready
