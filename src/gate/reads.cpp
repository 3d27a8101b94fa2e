#include "gate/reads.hpp"

// A reading that is not ACTIVE cannot pass anything, whenever it was made.
bool Reads::Result::is_overtaken(int port) const {
    return lost_links.contains(port) && answer.readings.contains(port) &&
           answer.readings.at(port).link.state == port_state::active;
}

void Reads::begin_look() {
    room_ = most_workers_;
    if (queue_.empty() && count(State::late) == 0)
        shortage_ = {};
    for (auto& [key, entry] : entries_)
        entry.due = entry.state != State::queued;
}

void Reads::queue(Entry& entry, Time now) {
    entry.state = State::queued;
    entry.queued_at = now;
    entry.due = entry.obsolete = false;
    queue_.push_back(entry.job.key);
}

// Its last answer, and the one that is on its way.
void Reads::forget(Entry& entry) {
    entry.obsolete = in_workers_.contains(entry.job.key);
    entry.last.reset();
}

void Reads::forget_answers() {
    for (auto& [key, entry] : entries_)
        forget(entry);
}

void Reads::note_shortage(const Fault& why, Time now) {
    if (shortage_)
        return;
    shortage_ = why;
    shortage_since_ = now;
}

void Reads::want(Job::Kind kind, std::vector<Job> jobs, Time now) {
    std::set<Job::Key> wanted;
    for (Job& job : jobs) {
        wanted.insert(job.key);
        const auto [place, is_new] = entries_.try_emplace(job.key);
        Entry& entry = place->second;
        if (entry.job != job) {
            entry.job = std::move(job);
            forget(entry);
        }
        if (is_new || (entry.state == State::answered && (entry.due || !entry.last)))
            queue(entry, now);
    }
    const auto is_unwanted = [&](const Job::Key& key) { return key.first == kind && !wanted.contains(key); };
    std::erase_if(queue_, is_unwanted);
    std::erase_if(entries_,
                  [&](const auto& item) { return is_unwanted(item.first) && !in_workers_.contains(item.first); });
    // Should the subject come back, it is another.
    for (const Job::Key& key : in_workers_)
        if (is_unwanted(key))
            forget(entries_.at(key));
}

// One at a time while adapters answer at once. The workers double with each round of slow reads, so that many slow
// or stuck adapters cost few rounds.
std::vector<Job> Reads::start_due(Time now) {
    std::vector<Job> jobs;
    for (; !queue_.empty() && in_workers_.size() < room_ && 2 * count(State::running) <= in_workers_.size();
         queue_.pop_front()) {
        Entry& entry = entries_.at(queue_.front());
        entry.state = State::running;
        entry.current = {.started = now};
        in_workers_.insert(entry.job.key);
        jobs.push_back(entry.job);
    }
    return jobs;
}

std::vector<std::string> Reads::age(Time now, const std::set<Job::Key>& asleep) {
    std::vector<std::string> notes;
    for (const Job::Key& key : in_workers_) {
        Entry& entry = entries_.at(key);
        const Duration age = now - entry.current.started;
        const State before = entry.state;
        if (age >= late_after)
            entry.state = age >= entry.stalls_after() ? State::stalled : State::late;
        else if (age >= slow_after && asleep.contains(key))
            entry.state = State::slow;
        if (entry.state != before && entry.state >= State::late)
            notes.push_back("a read of " + key.second + (entry.state == State::late ? " is late" : " has stalled"));
    }
    return notes;
}

std::string Reads::finish(const Job::Key& key, Answer answer, Time now) {
    Entry& entry = entries_.at(key);
    const bool had_no_room = in_workers_.size() >= room_ && !queue_.empty();
    in_workers_.erase(key);
    // It is tried again: once one of the other workers is free, or else once only.
    const bool others_will_end = count(State::late) > 0;
    if (answer.failure && (others_will_end || !std::exchange(entry.failed_before, true))) {
        room_ = others_will_end ? in_workers_.size() : room_;
        note_shortage(answer.failure, now);
        queue(entry, entry.queued_at);
        return answer.failure.detail;
    }
    if (had_no_room && entry.state != State::running)
        note_shortage({Reason::no_resources, "ib-ready has too few descriptors to read so many slow adapters in time"},
                      now);

    // A stall is no habit. A habit fades, so that one quick read does not end it.
    const Duration took = now - entry.current.started;
    entry.allowance = std::max(took >= late_after && took < 2 * look_limit ? 2 * took : 0s, entry.allowance / 2);
    entry.state = State::answered;
    entry.failed_before = false;
    if (std::exchange(entry.obsolete, false))
        return "its subject may have changed meanwhile";
    const Result& result =
        entry.last.emplace(Result{std::move(answer), entry.current.started, now, entry.current.lost_links});
    const auto is_overtaken = [&](int port) { return result.is_overtaken(port); };
    return std::ranges::any_of(result.lost_links, is_overtaken) ? "the link was lost meanwhile" : "";
}

void Reads::note_lost_link(const std::string& adapter, int port) {
    const auto found = entries_.find({Job::Kind::ports, adapter});
    if (found == entries_.end())
        return;
    found->second.current.lost_links.insert(port);
    if (found->second.last)
        found->second.last->lost_links.insert(port);
}

std::optional<Reads::State> Reads::state_of(const Job::Key& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? std::nullopt : std::optional(found->second.state);
}

Read<const Reads::Result*> Reads::result(const Job::Key& key, Time now) const {
    const auto failed = [](const Fault& why, bool awaited) {
        return Fault{why.reason, "fails: " + why.detail, awaited};
    };
    const auto found = entries_.find(key);
    if (found == entries_.end())
        return Fault{Reason::stalled, "does not return", true};
    const Entry& entry = found->second;
    const bool is_current = entry.state == State::answered && !entry.due;
    const bool stands = entry.state != State::answered && entry.last && now < entry.queued_at + entry.allowance &&
                        entry.queued_at < entry.last->finished + look_limit;
    if (entry.last && (is_current || stands))
        return entry.last->answer.failure ? failed(entry.last->answer.failure, false)
                                          : Read<const Result*>(&*entry.last);
    // A read that is queued behind nothing but stalled ones has stalled with them.
    const bool blocked = entry.state == State::queued && !in_workers_.empty() && count(State::late) == 0;
    const bool had_to_wait = entry.current.started >= entry.queued_at + late_after;
    const bool is_to_blame =
        entry.state == State::stalled || (entry.state == State::late && !had_to_wait && entry.is_overdue(now));
    // Late reads that take turns may never all have an answer at once, so they are not awaited for ever.
    if (shortage_ && !is_to_blame)
        return failed(shortage_, !blocked && now < shortage_since_ + look_limit);
    return Fault{Reason::stalled, "does not return", entry.state != State::stalled && !blocked, is_to_blame};
}

size_t Reads::count(State up_to) const {
    return static_cast<size_t>(
        std::ranges::count_if(in_workers_, [&](const Job::Key& key) { return entries_.at(key).state <= up_to; }));
}

bool Reads::has_expired_answer(Time now) const {
    return std::ranges::any_of(entries_, [&](const auto& item) {
        const Entry& entry = item.second;
        return entry.state == State::answered && entry.last && now >= entry.last->finished + look_limit;
    });
}

bool Reads::has_overdue_read(Time now) const {
    return std::ranges::any_of(in_workers_, [&](const Job::Key& key) {
        const Entry& entry = entries_.at(key);
        return key.first != Job::Kind::details && entry.state == State::late && entry.is_overdue(now);
    });
}

Time Reads::next_due(Time now) const {
    Time next = forever;
    for (const Job::Key& key : in_workers_) {
        const Entry& entry = entries_.at(key);
        for (const Duration age : {slow_after, late_after, entry.stalls_after()})
            if (entry.current.started + age > now)
                next = std::min(next, entry.current.started + age);
    }
    return next;
}
