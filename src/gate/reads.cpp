#include "gate/reads.hpp"

// A reading that is not ACTIVE cannot pass anything, whenever it was made.
bool Reads::Entry::is_believed(int port) const {
    return !lost_links.contains(port) || !answer.readings.contains(port) ||
           answer.readings.at(port).link.state != port_state::active;
}

bool Reads::Entry::is_believed() const {
    return std::ranges::all_of(lost_links, [this](int port) { return is_believed(port); });
}

void Reads::queue(Entry& entry) {
    entry.state = State::queued;
    entry.kept = entry.obsolete = false;
    queue_.push_back(entry.job.key);
}

void Reads::begin_look(Time now) {
    room_ = most_workers_;
    for (auto& [key, entry] : entries_) {
        entry.kept &= now < entry.answered_at + look_limit && entry.is_believed();
        entry.obsolete |= entry.state == State::answered && !entry.kept;
    }
}

void Reads::want(Job::Kind kind, std::vector<Job> jobs) {
    std::set<Job::Key> wanted;
    for (Job& job : jobs) {
        wanted.insert(job.key);
        const auto [place, is_new] = entries_.try_emplace(job.key);
        Entry& entry = place->second;
        entry.obsolete |= entry.state != State::queued && entry.job != job;
        entry.job = std::move(job);
        if (is_new || (entry.obsolete && entry.state == State::answered))
            queue(entry);
    }
    const auto is_unwanted = [&](const Job::Key& key) { return key.first == kind && !wanted.contains(key); };
    for (const Job::Key& key : in_workers_)
        entries_.at(key).obsolete |= is_unwanted(key);
    std::erase_if(queue_, is_unwanted);
    std::erase_if(entries_,
                  [&](const auto& item) { return is_unwanted(item.first) && !in_workers_.contains(item.first); });
}

// One at a time while adapters answer at once. The workers double with each round of late reads, so that many slow
// or stuck adapters cost few rounds.
std::vector<Job> Reads::start_due(Time now) {
    std::vector<Job> jobs;
    for (; !queue_.empty() && in_workers_.size() < room_ && 2 * count(State::running) <= in_workers_.size();
         queue_.pop_front()) {
        Entry& entry = entries_.at(queue_.front());
        entry.state = State::running;
        entry.started = now;
        entry.lost_links.clear();
        in_workers_.insert(entry.job.key);
        jobs.push_back(entry.job);
    }
    if (queue_.empty())
        shortage_ = {};
    return jobs;
}

bool Reads::age(Time now, const std::set<Job::Key>& asleep) {
    bool moved = false;
    for (const Job::Key& key : in_workers_) {
        Entry& entry = entries_.at(key);
        const State before = entry.state;
        if (now - entry.started >= entry.stalls_after())
            entry.state = State::stalled;
        else if (now - entry.started >= (asleep.contains(key) ? late_asleep_after : late_after))
            entry.state = State::late;
        moved |= entry.state != before;
    }
    return moved;
}

std::string Reads::finish(const Job::Key& key, Answer answer, Time now) {
    Entry& entry = entries_.at(key);
    const bool had_no_room = in_workers_.size() >= room_ && !queue_.empty();
    in_workers_.erase(key);
    // It is tried again: once one of the other workers is free, or else once only.
    const bool others_will_end = in_workers_.size() > count(State::stalled);
    if (answer.failure && !entry.obsolete && (others_will_end || !std::exchange(entry.failed_before, true))) {
        room_ = others_will_end ? in_workers_.size() : room_;
        shortage_ = answer.failure;
        queue(entry);
        return answer.failure.detail;
    }
    if (had_no_room && entry.state != State::running && !shortage_)
        shortage_ = {Reason::no_resources, "ib-ready has too few descriptors to read so many slow adapters in time"};

    const Duration took = now - entry.started;
    entry.kept = entry.state != State::running && !answer.gone && !entry.obsolete;
    entry.allowance = took < 2 * look_limit ? 2 * took : 0s;
    entry.state = State::answered;
    entry.answered_at = now;
    entry.answer = std::move(answer);
    entry.failed_before = false;
    if (entry.obsolete)
        return "its subject changed meanwhile";
    return entry.is_believed() ? "" : "the link was lost meanwhile";
}

void Reads::note_lost_link(const std::string& adapter, int port) {
    if (const auto found = entries_.find({Job::Kind::ports, adapter}); found != entries_.end())
        found->second.lost_links.insert(port);
}

void Reads::end_look() {
    const auto holds_verdict = [&](const Job::Key& key) {
        return key.first != Job::Kind::details && entries_.at(key).state != State::stalled;
    };
    if (std::ranges::none_of(in_workers_, holds_verdict))
        for (auto& [key, entry] : entries_)
            entry.kept = false;
}

const Reads::Entry* Reads::find(const Job::Key& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : &found->second;
}

Fault Reads::why_missing(const Entry& entry) const {
    const auto failed = [](const Fault& why, bool awaited) {
        return Fault{why.reason, "fails: " + why.detail, awaited};
    };
    if (entry.state == State::answered && !entry.obsolete)
        return entry.answer.failure ? failed(entry.answer.failure, false) : Fault{};
    // A read that is queued behind nothing but stalled ones has stalled with them.
    const bool blocked =
        entry.state == State::queued && !in_workers_.empty() && count(State::stalled) == in_workers_.size();
    if (entry.state == State::queued && shortage_)
        return failed(shortage_, !blocked);
    return {Reason::stalled, "does not return", entry.state != State::stalled && !blocked};
}

// Of those that a worker has.
size_t Reads::count(State state) const {
    return static_cast<size_t>(
        std::ranges::count_if(in_workers_, [&](const Job::Key& key) { return entries_.at(key).state == state; }));
}

bool Reads::has_expired_answer(Time now) const {
    return std::ranges::any_of(entries_, [&](const auto& item) {
        return item.second.state == State::answered && now >= item.second.answered_at + look_limit;
    });
}

bool Reads::has_overdue_read(Time now) const {
    return std::ranges::any_of(in_workers_, [&](const Job::Key& key) {
        const Entry& entry = entries_.at(key);
        return key.first != Job::Kind::details && entry.state == State::late &&
               now - entry.started >= std::max(overdue_after, entry.allowance);
    });
}

Time Reads::next_due(Time now) const {
    Time next = forever;
    for (const Job::Key& key : in_workers_) {
        const Entry& entry = entries_.at(key);
        for (const Duration age : {late_asleep_after, late_after, entry.stalls_after()})
            if (entry.started + age > now)
                next = std::min(next, entry.started + age);
    }
    return next;
}
