#include "gate/job_tracker.hpp"

#include "gate/timing.hpp"

namespace ib_ready {

Time JobTracker::Entry::stalls_at() const { return time_after(asked_at, last_took() + stalled_after); }

void JobTracker::ask(Entry& entry, Time now) {
    const Job::Key& key = entry.job.key;
    // An adapter's details are asked only after its ports have answered, so that a stuck adapter gets no more work.
    const auto ports = entries_.find({Job::Kind::ports, key.second});
    if (key.first == Job::Kind::details && ports != entries_.end() && ports->second.asked_at != forever)
        return;
    if (running_.contains(key))
        entry.ask_again = true;
    else if (entry.asked_at == forever)
        waiting_.push_back(key);
    entry.asked_at = std::min(entry.asked_at, now);
}

void JobTracker::forget(Entry& entry) {
    entry.last.reset();
    if (const auto read = running_.find(entry.job.key); read != running_.end())
        read->second.outdated = true;
}

void JobTracker::set_jobs(std::vector<Job> jobs, Time now) {
    std::map<Job::Key, Entry> before = std::exchange(entries_, {});
    for (Job& job : jobs) {
        entries_.insert(before.extract(job.key));
        if (Entry& entry = entries_[job.key]; entry.job != job) {
            entry.job = std::move(job);
            forget(entry);
            ask(entry, now);
        }
    }
    std::erase_if(waiting_, [&](const Job::Key& key) { return !entries_.contains(key); });
}

void JobTracker::ask_all(Time now) {
    for (auto& [key, entry] : entries_)
        ask(entry, now);
}

void JobTracker::start_over(Time now) {
    for (auto& [key, entry] : entries_)
        forget(entry);
    ask_all(now);
}

void JobTracker::note_starvation(Time now) { starved_until_ = now + stalled_after; }

Fault JobTracker::starvation_fault(Time now) const {
    return now < starved_until_ ? Fault{Reason::no_resources, "ib-ready lacks processor time"} : Fault{};
}

void JobTracker::start_asked(const std::function<Fault(const Job&)>& start, Time now) {
    for (; !waiting_.empty(); waiting_.pop_front()) {
        no_worker_ = start(entries_.at(waiting_.front()).job);
        if (no_worker_)
            return;
        running_[waiting_.front()] = {.started = now};
    }
}

static bool have_same_links(const Answer& before, const Answer& now) {
    const auto link_of = [](const auto& item) { return item.second.link; };
    return std::ranges::equal(before.readings, now.readings, {}, link_of, link_of);
}

bool JobTracker::finish(const Job::Key& key, Answer answer, Time now) {
    const Running read = running_.extract(key).mapped();
    if (!entries_.contains(key))
        return false;
    Entry& entry = entries_.at(key);
    entry.asked_at = forever;
    if (const Job::Key details(Job::Kind::details, key.second);
        key.first == Job::Kind::ports && entries_.contains(details)) {
        // The details belong to the old link. For example, the rate of a port that was down is meaningless.
        if (!entry.last || !have_same_links(entry.last->answer, answer))
            forget(entries_.at(details));
        ask(entries_.at(details), now);
    }
    if (!read.outdated)
        entry.last = {std::move(answer), read.started, now - read.started};
    if (std::exchange(entry.ask_again, false))
        ask(entry, now);
    return !read.outdated;
}

Result<const JobTracker::Finished*> JobTracker::result(const Job::Key& key, Time now) const {
    if (!entries_.contains(key))
        return {};
    const Entry& entry = entries_.at(key);
    const bool is_overdue =
        running_.contains(key) && now >= running_.at(key).started + entry.last_took() + overdue_after;
    if (entry.last && !is_overdue && now < entry.stalls_at())
        return entry.last->answer.failure ? entry.last->answer.failure : Result<const Finished*>(&*entry.last);
    return entry.asked_at == forever ? Fault{} : blame(entry, now);
}

// Explains a missing answer. Until the read has stalled, the fault is marked `awaited`. It then keeps the port from
// passing, but is reported only at a deadline.
Fault JobTracker::blame(const Entry& entry, Time now) const {
    const Job::Key& key = entry.job.key;
    const bool awaited = now < entry.stalls_at();
    if (const Fault starved = starvation_fault(now))
        return {starved.reason, starved.text, awaited};
    if (!running_.contains(key))
        return {Reason::no_resources, no_worker_.text, awaited};
    if (const Time started = running_.at(key).started; started - entry.asked_at > now - started)
        return {Reason::no_resources, "the query had to wait for a free worker", awaited};
    return {.reason = Reason::stalled, .awaited = awaited};
}

bool JobTracker::expects_quick_answer(Time now) const {
    return !waiting_.empty() || std::ranges::any_of(running_, [&](const auto& read) {
        const auto entry = entries_.find(read.first);
        return entry != entries_.end() && std::max(entry->second.last_took(), now - read.second.started) < slow_after;
    });
}

bool JobTracker::has_stalled_read(Time now) const {
    return std::ranges::any_of(entries_, [&](const auto& item) { return now >= item.second.stalls_at(); });
}

Time JobTracker::next_stall(Time now) const {
    Time next = forever;
    for (const auto& [key, entry] : entries_)
        if (entry.stalls_at() > now)
            next = std::min(next, entry.stalls_at());
    return next;
}

} // namespace ib_ready
