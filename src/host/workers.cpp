#include "host/workers.hpp"

#include "os/queue_pair.hpp"

#include <sys/resource.h>

size_t Workers::most() {
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    return std::clamp<rlim_t>(descriptors.rlim_cur / 2, 1, 512);
}

Fault Workers::add() try {
    const auto worker = workers_.emplace(workers_.end());
    worker->child = std::make_unique<Child>(
        loop_, [this](const Channel& channel) { serve_jobs(channel, fabric_.sysfs_root, settings_, details_); },
        [this, worker](const auto& message) { receive(worker, message); });
    return {};
} catch (const NoResources& error) {
    workers_.pop_back();
    return {Reason::no_resources, error.what()};
}

Fault Workers::start(const Job& job, bool avoid_netlink) {
    const auto is_idle = [](const Worker& worker) { return !worker.job; };
    if (Fault failure = std::ranges::any_of(workers_, is_idle) ? Fault{} : add())
        return failure;
    Worker& worker = *std::ranges::find_if(workers_, is_idle);
    worker.job = job.key;
    worker.child->send(wire::pack(std::pair(job, avoid_netlink)));
    return {};
}

void Workers::receive(std::list<Worker>::iterator worker, const std::optional<std::string>& message) {
    const std::optional<Job::Key> job = std::exchange(worker->job, std::nullopt);
    if (!message)
        workers_.erase(worker);
    // Most likely of a lack of memory.
    const Fault died{Reason::no_resources, "the process that ib-ready reads with has died"};
    if (job)
        on_event_(event::Answered{*job, message ? wire::unpack<Answer>(*message) : Answer{died}});
}

Fault Workers::start(const FabricSchedule::Round& round) try {
    // Longer than any one question takes with its retries.
    constexpr Duration silence_limit = 8s;
    const uint64_t serial = round.serial;
    const auto body = [&](const Channel& channel) {
        FabricFindings last;
        const auto report = [&](FabricFindings findings) {
            findings.verbs_outcome = last.verbs_outcome;
            channel.send(wire::pack(std::pair(last = findings, false)));
        };
        if (round.questions.verbs) {
            last.verbs_outcome = test_verbs(Tree(fabric_.sysfs_root, Tree::Reads::may_block), round.port);
            report({});
        }
        if (round.questions.leave_the_host())
            ask_fabric(round.port, round.questions, fabric_, report);
        channel.send(wire::pack(std::pair(last, true)));
    };
    Asker asker;
    asker.silence = std::make_unique<Timer>(loop_, [this, serial] {
        askers_.at(serial).done = true;
        finish(serial);
    });
    asker.silence->set(now() + silence_limit);
    asker.child = std::make_unique<Child>(loop_, body, [=, this](const std::optional<std::string>& message) {
        if (!message)
            return finish(serial);
        Asker& running = askers_.at(serial);
        std::tie(running.findings, running.done) = wire::unpack<std::pair<FabricFindings, bool>>(*message);
        running.silence->set(now() + silence_limit);
    });
    askers_[serial] = std::move(asker);
    return {};
} catch (const NoResources& error) {
    return {Reason::no_resources, std::string("cannot be tested: ") + error.what()};
}

void Workers::finish(uint64_t serial) {
    FabricFindings findings = askers_.at(serial).findings;
    if (!askers_.extract(serial).mapped().done)
        findings.obstacle = {Reason::no_resources, "cannot be tested: the process that ib-ready tests with has died"};
    on_event_(event::FabricAnswered{serial, findings});
}

event::Wake Workers::survey() {
    event::Wake wake;
    for (Worker& worker : workers_) {
        const auto activity = worker.job ? worker.child->activity() : Child::Activity::running;
        if (activity == Child::Activity::asleep)
            wake.asleep.insert(*worker.job);
        wake.a_worker_is_starved |= activity == Child::Activity::starved;
    }
    for (auto& [serial, asker] : askers_)
        wake.a_worker_is_starved |= asker.child->activity() == Child::Activity::starved;
    return wake;
}
