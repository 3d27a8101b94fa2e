#include "sys/observe/readings.hpp"

namespace ibready {

void Readings::store(const Job& job, Answer answer, Time stands_until) {
    answers_[{job.kind, job.subject}] = {std::move(answer), stands_until};
}

void Readings::note_link_lost(const Snapshot& inventory, const std::string& device, int port) {
    for (const Port& known : inventory.ports) {
        if (known.device != device || (port != 0 && known.number != port))
            continue;
        ++drops_[known.adapter][known.number];
        if (const auto stored = answers_.find({Job::Kind::device, known.adapter}); stored != answers_.end())
            stored->second.stands_until = {};
    }
}

void Readings::keep_only(const Snapshot& inventory) {
    std::set<std::string> adapters;
    for (const Port& port : inventory.ports)
        adapters.insert(port.adapter);
    std::erase_if(answers_, [&](const auto& item) {
        return item.first.first == Job::Kind::device && !adapters.contains(item.first.second);
    });
    std::erase_if(drops_, [&](const auto& item) { return !adapters.contains(item.first); });
}

const Answer* Readings::believable(const Key& key, const WorkerPool& pool) const {
    const auto stored = answers_.find(key);
    if (stored == answers_.end() || (pool.open_jobs().contains(key) && now() >= stored->second.stands_until))
        return nullptr;
    return &stored->second.answer;
}

void Readings::apply(Snapshot& snapshot, const WorkerPool& pool) const {
    for (Port& port : snapshot.ports) {
        const Key key(Job::Kind::device, port.adapter);
        const Answer* answer = believable(key, pool);
        if (!port.reading.link_error.empty())
            continue;
        if (answer != nullptr && answer->readings.contains(port.number))
            port.reading = answer->readings.at(port.number);
        else
            port.stalled = port.counted() || pool.open_jobs().contains(key);
        if (drops_.contains(port.adapter) && drops_.at(port.adapter).contains(port.number))
            port.drops = drops_.at(port.adapter).at(port.number);
    }
    for (const auto& [key, stored] : answers_)
        if (key.first == Job::Kind::interface && believable(key, pool) != nullptr)
            snapshot.interfaces[key.second] = stored.answer.interface;
    for (const Key& key : pool.open_jobs())
        snapshot.complete &= believable(key, pool) != nullptr || pool.has_stalled(key.first, key.second);
}

} // namespace ibready
