#include "host/workers.hpp"

#include <sys/resource.h>

namespace ib_ready {

// Each worker needs a descriptor. Half of the descriptors are reserved for other uses.
static size_t most_workers() {
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    return std::clamp<rlim_t>(descriptors.rlim_cur / 2, 1, 64);
}

Fault Workers::add() try {
    if (workers_.size() >= most_workers())
        return {Reason::no_resources, format_text("all {} workers of ib-ready are busy", workers_.size())};
    const auto worker = workers_.emplace(workers_.end());
    worker->child =
        std::make_unique<Child>(loop_, body_, [this, worker](const auto& message) { receive(worker, message); });
    return {};
} catch (const NoResources& error) {
    workers_.pop_back();
    return {Reason::no_resources, error.what()};
}

Fault Workers::start(const Job& job) {
    const auto is_idle = [](const Worker& worker) { return !worker.job; };
    if (Fault failure = std::ranges::any_of(workers_, is_idle) ? Fault{} : add())
        return failure;
    Worker& worker = *std::ranges::find_if(workers_, is_idle);
    worker.job = job.key;
    worker.child->send(wire::pack(job));
    return {};
}

void Workers::receive(std::list<Worker>::iterator worker, const std::optional<std::string>& message) {
    const std::optional<Job::Key> job = std::exchange(worker->job, std::nullopt);
    if (!message)
        workers_.erase(worker);
    // The likeliest cause is a lack of memory.
    const Fault died{Reason::no_resources, "the process that ib-ready reads with has died"};
    if (job)
        on_answer_(*job, message ? wire::unpack<Answer>(*message) : Answer{.failure = died});
}

Duration Workers::starvation() {
    Duration longest{};
    for (const Worker& worker : workers_)
        if (worker.job)
            longest = std::max(longest, worker.child->starvation());
    return longest;
}

} // namespace ib_ready
