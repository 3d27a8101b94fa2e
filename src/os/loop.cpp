#include "os/loop.hpp"

#include <csignal>

namespace ib_ready {

static Duration monotonic() {
    return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

static void mask_signal(int how, int number) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    sigprocmask(how, &signals, nullptr);
}

static void check_event_call(int result, const char* what) {
    throw_if_exhausted(-result);
    if (result < 0)
        throw std::system_error(-result, std::generic_category(), what);
}

Duration program_start() {
    static const Duration start = monotonic();
    return start;
}

Time time_since_start() {
    const Duration start = program_start();
    return monotonic() - start;
}

void unblock_signal(int number) { mask_signal(SIG_UNBLOCK, number); }

Loop::Loop() {
    sd_event* event = nullptr;
    check_event_call(sd_event_new(&event), "cannot create the event loop");
    event_.reset(event);
}

void Loop::run() {
    while (!stopped_)
        check_event_call(sd_event_run(event_.get(), UINT64_MAX), "the event loop failed");
    stopped_ = false;
    if (failure_)
        std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Loop::run_until(Time limit) {
    Timer timer(*this, [this] { stop(); });
    timer.set(limit);
    run();
}

void Loop::feed_watchdog() { check_event_call(sd_event_set_watchdog(event_.get(), 1), "cannot feed the watchdog"); }

Source::~Source() {
    if (source_ != nullptr)
        sd_event_source_set_enabled(source_, SD_EVENT_OFF);
    sd_event_source_unref(source_);
}

int Source::dispatch(void* self) {
    Loop& loop = static_cast<Source*>(self)->loop_;
    try {
        const Loop::Callback callback = static_cast<Source*>(self)->callback_;
        callback();
    } catch (...) {
        loop.failure_ = std::current_exception();
        loop.stop();
    }
    return 0;
}

Timer::Timer(Loop& loop, Loop::Callback callback) : Source(loop, std::move(callback)) {
    // An accuracy of 0 would mean 250 ms.
    check_event_call(
        sd_event_add_time(event(), &source_, CLOCK_MONOTONIC, UINT64_MAX, 1, on_event, static_cast<Source*>(this)),
        "cannot create a timer");
}

void Timer::set(Time when) {
    const Duration absolute = time_after(program_start(), when);
    check_event_call(sd_event_source_set_time(source_, static_cast<uint64_t>(absolute.count())), "cannot set a timer");
    check_event_call(sd_event_source_set_enabled(source_, absolute == forever ? SD_EVENT_OFF : SD_EVENT_ONESHOT),
                     "cannot set a timer");
}

Readable::Readable(Loop& loop, int descriptor, Loop::Callback callback) : Source(loop, std::move(callback)) {
    check_event_call(sd_event_add_io(event(), &source_, descriptor, EPOLLIN, on_event, static_cast<Source*>(this)),
                     "cannot watch a descriptor");
}

Signal::Signal(Loop& loop, int number, Loop::Callback callback) : Source(loop, std::move(callback)) {
    mask_signal(SIG_BLOCK, number);
    check_event_call(sd_event_add_signal(event(), &source_, number, on_event, static_cast<Source*>(this)),
                     "cannot watch a signal");
}

void FolderChange::watch(const char* folder) {
    // The old source is freed last, so that the kernel keeps its watch if the folder is the same.
    const Handle<sd_event_source, sd_event_source_unref> old(std::exchange(source_, nullptr));
    sd_event_add_inotify(event(), &source_, folder, IN_ONLYDIR | IN_CREATE | IN_DELETE | IN_MOVE, on_event,
                         static_cast<Source*>(this));
}

} // namespace ib_ready
