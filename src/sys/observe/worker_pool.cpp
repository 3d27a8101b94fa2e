#include "sys/observe/worker_pool.hpp"

#include "sys/process/wire_fields.hpp"

#include <algorithm>
#include <sys/resource.h>

namespace ibready {

IB_WIRE_FIELDS(Job, kind, subject, device, function_folder, ports, use_netlink)
IB_WIRE_FIELDS(Answer, readings, gone, vpd, interface)

namespace {

// Each takes a descriptor, and half of those are kept for all else.
size_t most_workers() {
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    return std::clamp<rlim_t>(descriptors.rlim_cur / 2, 1, 512);
}

void serve_jobs(const Channel& channel, const std::string& stand_in) {
    Reader reader(stand_in);
    while (const auto message = channel.receive())
        channel.send(wire::pack(reader.answer(wire::unpack<Job>(*message))));
}

} // namespace

WorkerPool::WorkerPool(Loop& loop, std::string stand_in, OnAnswer on_answer, Loop::Callback on_quiet)
    : loop_(loop), stand_in_(std::move(stand_in)), on_answer_(std::move(on_answer)), on_quiet_(std::move(on_quiet)),
      timer_(loop, [this] { dispatch(); }) {}

void WorkerPool::add(Job job) {
    if (open_.emplace(job.kind, job.subject).second)
        queue_.push_back(std::move(job));
}

void WorkerPool::dismiss() {
    workers_.remove_if([](const Worker& worker) { return !worker.job; });
}

bool WorkerPool::has_stalled(Job::Kind kind, const std::string& subject) const {
    const Time limit = now() - stalled_after;
    const auto stalled = [&](const Worker& worker) { return worker.job && worker.started <= limit; };
    const auto own = std::find_if(workers_.begin(), workers_.end(), [&](const Worker& worker) {
        return worker.job && worker.job->kind == kind && worker.job->subject == subject;
    });
    // A job that is still queued has stalled if every worker there can be has.
    return own != workers_.end()
               ? stalled(*own)
               : workers_.size() >= most_workers() && std::all_of(workers_.begin(), workers_.end(), stalled);
}

WorkerPool::Worker* WorkerPool::idle_worker() {
    for (Worker& worker : workers_)
        if (!worker.job)
            return &worker;
    if (workers_.size() >= most_workers())
        return nullptr;
    Worker& worker = workers_.emplace_back();
    worker.child.emplace(
        loop_, [this](const Channel& channel) { serve_jobs(channel, stand_in_); },
        [this, &worker](const std::optional<std::string>& message) { receive(worker, message); });
    return &worker;
}

void WorkerPool::dispatch() {
    const Time moment = now();
    size_t late = 0;
    size_t timely = 0;
    Time wake = forever;
    for (const Worker& worker : workers_) {
        if (!worker.job)
            continue;
        const bool is_late = moment >= worker.started + late_after;
        ++(is_late ? late : timely);
        if (moment < worker.started + stalled_after)
            wake = std::min(wake, worker.started + (is_late ? stalled_after : late_after));
    }
    // The workers double with each round of late reads, so that many stuck adapters cost few rounds.
    for (; !queue_.empty() && timely <= late; ++timely) {
        Worker* worker = idle_worker();
        if (worker == nullptr)
            break;
        worker->job = std::move(queue_.front());
        queue_.pop_front();
        // A stuck netlink query can hold a lock that every other one needs; sysfs has no such lock.
        worker->job->use_netlink = late == 0;
        worker->started = moment;
        worker->child->send(wire::pack(*worker->job));
        wake = std::min(wake, moment + late_after);
    }
    timer_.set(wake);
    if (timely > 0)
        return;
    bool first = true;
    workers_.remove_if([&](const Worker& worker) { return !worker.job && !std::exchange(first, false); });
    on_quiet_();
}

void WorkerPool::receive(Worker& worker, const std::optional<std::string>& message) {
    const std::optional<Job> job = std::exchange(worker.job, std::nullopt);
    const Duration took = now() - worker.started;
    if (!message)
        workers_.remove_if([&](const Worker& other) { return &other == &worker; });
    if (!job)
        return;
    const std::pair key(job->kind, job->subject);
    if (!message && retried_.insert(key).second) {
        queue_.push_front(*job);
    } else {
        retried_.erase(key);
        open_.erase(key);
        on_answer_(*job, message ? wire::unpack<Answer>(*message) : failed_answer(*job), took);
    }
    dispatch();
}

} // namespace ibready
