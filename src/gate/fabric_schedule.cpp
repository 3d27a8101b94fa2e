#include "gate/fabric_schedule.hpp"

#include "rules/rule.hpp"

namespace ib_ready {

static bool same_link(const Port& before, const Port& now) {
    return before.reading.link == now.reading.link && before.drops == now.drops &&
           !risen_link_errors(before.details.counters, now.details.counters).contains("link_downed");
}

static void merge_answers(FabricFindings& found, const FabricQuestions& asked, const FabricFindings& answers) {
    const std::string lost = "got no result from its query";
    if (asked.verbs)
        found.verbs_outcome = answers.verbs_outcome.value_or(
            answers.obstacle ? answers.obstacle : Fault{Reason::stalled, "does not finish the verbs test"});
    if (asked.sends_packets())
        found.obstacle = answers.obstacle;
    if (asked.sa) {
        found.sm_outcome = answers.sm_outcome.value_or(Fault{Reason::sm_silent, lost});
        if (asked.sm_info || *found.sm_outcome)
            found.sm = answers.sm;
    }
    for (const Peer& peer : asked.peers)
        found.reach[peer] = answers.reach.contains(peer)
                                ? answers.reach.at(peer)
                                : Fault{Reason::unreachable, lost + " to " + format_peer(peer)};
    for (const auto& [peer, path] : answers.paths)
        found.paths[peer] = path;
    if (asked.neighbor) {
        found.neighbor_outcome = answers.neighbor_outcome.value_or(Fault{Reason::wrong_neighbor, lost});
        found.neighbor = answers.neighbor;
    }
}

// The neighbor needs no confirmation, because it cannot change while the link stays up.
static bool has_pass_from_fabric(const FabricFindings& found) {
    return (found.sm_outcome && !*found.sm_outcome) ||
           std::ranges::any_of(found.reach, [](const auto& peer) { return !peer.second; });
}

Duration FabricSchedule::random_between(Duration least, Duration most) {
    return Duration(std::uniform_int_distribution(least.count(), most.count())(random_));
}

// A rule that is unsupported on the port is not asked again. A wrong neighbor is asked again, since early in a boot its
// description may still be the default.
FabricQuestions FabricSchedule::questions_of(const Port& port, bool only_failed) const {
    FabricQuestions questions;
    if (!port.is_up() || port.role_doubt)
        return questions;
    for (const Rule* rule : rules_for(settings_, &port)) {
        const FabricQuestions its = rule->questions();
        const Fault fault = only_failed && !its.empty() ? rule->judge(port, {}) : Fault{};
        if (!only_failed || (fault && fault.reason != Reason::unsupported))
            questions.add(its);
    }
    questions.verbs &= port.reading.verbs_node && !port.reading.verbs_node.fault;
    return port.omni_path ? FabricQuestions{.verbs = questions.verbs} : questions;
}

void FabricSchedule::update(Snapshot& snapshot, Time now) {
    std::map<std::string, Entry> kept;
    for (Port& port : snapshot.ports) {
        const auto known = entries_.empty() ? entries_.end() : entries_.find(port.id());
        // While a reading is awaited, the link is not known to have changed.
        if (known != entries_.end() && port.reading.fault.awaited)
            kept.insert(*known);
        const FabricQuestions wanted = questions_of(port, false);
        if (wanted.empty())
            continue;
        Entry& entry = kept[port.id()];
        if (known != entries_.end() && same_link(known->second.port, port) && known->second.wanted == wanted)
            entry = known->second;
        else
            entry.due = wanted.sends_packets() ? now + random_between(0s, pace_.spread) : now;
        port.fabric = entry.port.fabric;
        port.confirmed_at = entry.port.confirmed_at;
        entry.port = port;
        entry.wanted = wanted;
        entry.failed = questions_of(port, true);
        snapshot.more_to_come |= entry.running != 0 || entry.due != forever;
    }
    entries_ = std::move(kept);
}

Time FabricSchedule::confirmation_due(const Entry& entry) const {
    const Time confirmed = entry.port.confirmed_at;
    const Time due = confirmed < confirmation_.since ? Time() : time_after(confirmed, confirmation_.every);
    return has_pass_from_fabric(entry.port.fabric) ? due : std::max(due, entry.verbs_due);
}

bool FabricSchedule::has_room(Time now) const {
    constexpr size_t most_rounds_at_once = 32;
    return now < pace_.deadline && running_.size() < most_rounds_at_once;
}

FabricSchedule::Round FabricSchedule::start(Entry& entry, Time now) {
    Round round{entry.port, entry.failed, ++rounds_};
    // Only the master SM has an SA, so the SA's answer alone confirms the SM.
    if (confirmation_due(entry) <= now)
        round.questions.add({.sa = entry.wanted.sa, .peers = entry.wanted.peers});
    round.questions.verbs = entry.wanted.verbs && now >= entry.verbs_due;
    running_[round.serial] = {entry.port.id(), round.questions};
    entry.running = round.serial;
    entry.last_round = now;
    entry.due = forever;
    return round;
}

std::vector<FabricSchedule::Round> FabricSchedule::start_due(Time now) {
    std::vector<Round> rounds;
    Entry* retry = nullptr;
    for (auto& [id, entry] : entries_) {
        if (entry.running != 0 || !has_room(now))
            continue;
        if (std::min(entry.due, confirmation_due(entry)) <= now)
            rounds.push_back(start(entry, now));
        else if (entry.due == forever && !entry.failed.empty() &&
                 (retry == nullptr || entry.last_round < retry->last_round))
            retry = &entry;
    }
    if (retry != nullptr && now >= next_retry_ && has_room(now)) {
        rounds.push_back(start(*retry, now));
        next_retry_ = now + 2s;
    }
    return rounds;
}

void FabricSchedule::finish(uint64_t serial, const FabricFindings& answers, Time now) {
    const auto [id, asked] = running_.extract(serial).mapped();
    const auto known = entries_.find(id);
    if (known == entries_.end() || known->second.running != serial)
        return;
    Entry& entry = known->second;
    const bool was_retry = std::exchange(entry.answered, true) && !entry.failed.empty();
    entry.running = 0;
    merge_answers(entry.port.fabric, asked, answers);
    entry.failed = questions_of(entry.port, true);
    Time& confirmed = entry.port.confirmed_at;
    const std::optional<Fault>& verbs = entry.port.fabric.verbs_outcome;
    if (!has_pass_from_fabric(entry.port.fabric) && (!verbs || *verbs))
        confirmed = forever;
    else if (confirmed == forever || (asked.sa == entry.wanted.sa && asked.peers == entry.wanted.peers))
        confirmed = entry.last_round;
    if (asked.verbs)
        entry.verbs_due = now + pace_.verbs_period / (entry.failed.verbs ? 10 : 1);

    if (entry.failed == FabricQuestions{.verbs = true} && entry.verbs_due > now) {
        entry.due = entry.verbs_due;
    } else if (!entry.failed.empty()) {
        // The delay for each packet sent is 3 s, then 4.5 s, then 6 s, with a third of jitter. If no packet was sent,
        // for example because ib_umad is not loaded yet, the delay starts lower.
        const Duration mean = answers.packets == 0
                                  ? 500ms * (1U << std::min(failures_, 3U))
                                  : 1500ms * (2 + std::min(failures_, 2U)) * std::min(answers.packets, 4U);
        ++failures_;
        next_retry_ = now + random_between(mean * 2 / 3, mean * 4 / 3);
    } else if (was_retry) {
        // This port has recovered, so the other failed ports probably have too.
        failures_ = 0;
        for (auto& [other_id, other] : entries_)
            if (other.running == 0 && !other.failed.empty())
                other.due = std::min(other.due, now + random_between(0s, pace_.spread));
    }
}

Time FabricSchedule::next_due(Time now) const {
    Time next = forever;
    for (const auto& [id, entry] : entries_)
        if (entry.running == 0 && has_room(now))
            next = std::min({next, confirmation_due(entry),
                             entry.due == forever && !entry.failed.empty() ? next_retry_ : entry.due});
    return next;
}

} // namespace ib_ready
