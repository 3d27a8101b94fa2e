#include "core/wait/fabric_schedule.hpp"

#include "core/judge/fabric_rules.hpp"
#include "core/judge/needs.hpp"

#include <algorithm>

namespace ibready {
namespace {

bool passed(const std::optional<Fault>& outcome) {
    return outcome && !*outcome;
}

// What cannot be judged on a port is not asked again.
bool may_mend(const std::optional<Fault>& outcome) {
    return !outcome || (*outcome && outcome->reason != Reason::unsupported);
}

bool same_link(const Port& before, const Port& now) {
    return before.reading.link == now.reading.link && before.drops == now.drops &&
           !risen_link_errors(before.reading.counters, now.reading.counters).contains("link_downed");
}

void merge_answers(FabricFindings& found, const FabricQuestions& asked, const FabricFindings& answers) {
    const std::string lost = "got no result from its query";
    if (asked.sa) {
        found.sm_outcome = answers.sm_outcome.value_or(Fault{Reason::sm_silent, lost});
        if (asked.sm_info || *found.sm_outcome)
            found.sm = answers.sm;
    }
    for (const Peer& peer : asked.peers)
        found.reach[peer] = answers.reach.contains(peer)
                                ? answers.reach.at(peer)
                                : Fault{Reason::unreachable, lost + " to " + format_peer(peer)};
    if (asked.neighbor) {
        found.neighbor_outcome = answers.neighbor_outcome.value_or(Fault{Reason::wrong_neighbor, lost});
        found.neighbor = answers.neighbor;
    }
}

} // namespace

Duration FabricSchedule::random_between(Duration least, Duration most) {
    return Duration(std::uniform_int_distribution(least.count(), most.count())(random_));
}

void FabricSchedule::update(Snapshot& snapshot, Time now) {
    std::map<std::string, Entry> kept;
    for (Port& port : snapshot.ports) {
        const auto known = entries_.find(port.id());
        const FabricQuestions wanted = fabric_needs(port, settings_);
        // A late read says nothing about the link.
        if (known != entries_.end() && port.stalled && !snapshot.complete)
            kept.insert(*known);
        if (wanted.empty())
            continue;
        Entry entry;
        if (known != entries_.end() && same_link(known->second.port, port) && known->second.wanted == wanted) {
            entry = known->second;
        } else {
            entry.due = now + random_between(0s, spread_);
        }
        port.fabric = entry.port.fabric;
        entry.port = port;
        entry.wanted = wanted;
        snapshot.asking |= entry.running != 0 || entry.due != forever;
        kept[port.id()] = std::move(entry);
    }
    entries_ = std::move(kept);
}

FabricQuestions FabricSchedule::failed_questions(const Entry& entry) const {
    const FabricFindings& found = entry.port.fabric;
    FabricQuestions failed;
    failed.sm_info = failed.sa = entry.wanted.sa && may_mend(found.sm_outcome);
    for (const Peer& peer : entry.wanted.peers)
        if (!found.reach.contains(peer) || may_mend(found.reach.at(peer)))
            failed.peers.push_back(peer);
    // A neighbor's description may still be its default early in a boot.
    const auto objects = [&](const Group& group) {
        return group.holds(entry.port) && wrong_neighbor(entry.port, group, settings_.host);
    };
    failed.neighbor = entry.wanted.neighbor && (may_mend(found.neighbor_outcome) ||
                                                std::any_of(settings_.groups.begin(), settings_.groups.end(), objects));
    return failed;
}

FabricSchedule::Round FabricSchedule::start(Entry& entry, Time now) {
    Round round{entry.port, failed_questions(entry), ++rounds_};
    entry.confirming |= round.questions.sa == entry.wanted.sa && round.questions.peers == entry.wanted.peers;
    if (entry.confirming) {
        // Only a master's SA answers, so one query confirms the SM. A cable cannot move under a link.
        round.questions.sa = entry.wanted.sa;
        round.questions.peers = entry.wanted.peers;
        entry.confirmed = now;
    }
    entry.running = round.serial;
    entry.last_round = now;
    entry.due = forever;
    return round;
}

std::vector<FabricSchedule::Round> FabricSchedule::start_due(Time now, size_t limit) {
    std::vector<Round> rounds;
    auto retry = entries_.end();
    for (auto it = entries_.begin(); it != entries_.end() && rounds.size() < limit; ++it) {
        Entry& entry = it->second;
        if (entry.running != 0)
            continue;
        if (entry.due <= now)
            rounds.push_back(start(entry, now));
        else if (entry.due == forever && !failed_questions(entry).empty() &&
                 (retry == entries_.end() || entry.last_round < retry->second.last_round))
            retry = it;
    }
    if (retry != entries_.end() && now >= next_retry_ && rounds.size() < limit) {
        rounds.push_back(start(retry->second, now));
        next_retry_ = now + 2s;
    }
    return rounds;
}

void FabricSchedule::finish(const Round& round, const FabricFindings& answers, unsigned packets, Time now) {
    const auto known = entries_.find(round.port.id());
    if (known == entries_.end() || known->second.running != round.serial)
        return;
    Entry& entry = known->second;
    const bool was_retry = entry.answered && !failed_questions(entry).empty();
    entry.answered = true;
    entry.running = 0;
    entry.confirming = false;
    merge_answers(entry.port.fabric, round.questions, answers);

    if (!failed_questions(entry).empty()) {
        // 3 s, 4.5 s, then 6 s for each packet, give or take a third. Waiting for ib_umad costs the fabric
        // nothing, so that starts lower.
        const Duration mean = packets == 0 ? 500ms * (1U << std::min(failures_, 3U))
                                           : 1500ms * (2 + std::min(failures_, 2U)) * std::min(packets, 4U);
        ++failures_;
        next_retry_ = now + random_between(mean * 2 / 3, mean * 4 / 3);
    } else if (was_retry) {
        // What mended this port has likely mended the others.
        failures_ = 0;
        for (auto& [id, other] : entries_)
            if (other.running == 0 && !failed_questions(other).empty())
                other.due = std::min(other.due, now + random_between(0s, spread_));
    }
}

bool FabricSchedule::confirm_since(Time moment, Time now) {
    bool fresh = true;
    for (auto& [id, entry] : entries_) {
        const FabricFindings& found = entry.port.fabric;
        const bool has_pass = passed(found.sm_outcome) || std::any_of(found.reach.begin(), found.reach.end(),
                                                                      [](const auto& peer) { return !peer.second; });
        if (!has_pass || (entry.confirmed >= moment && !entry.confirming))
            continue;
        fresh = false;
        if (entry.running == 0) {
            entry.confirming = true;
            entry.due = std::min(entry.due, now);
        }
    }
    return fresh;
}

Time FabricSchedule::next_due() const {
    Time next = forever;
    for (const auto& [id, entry] : entries_)
        if (entry.running == 0)
            next = std::min(next, entry.due == forever && !failed_questions(entry).empty() ? next_retry_ : entry.due);
    return next;
}

} // namespace ibready
