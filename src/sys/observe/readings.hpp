// The workers' latest answers, and which of them may still be believed.
#pragma once

#include "sys/observe/worker_pool.hpp"

namespace ibready {

class Readings {
public:
    // Until `stands_until` the answer is believed even while the next read runs.
    void store(const Job& job, Answer answer, Time stands_until);
    // An event has overtaken the reading. Port 0 stands for all of the device's.
    void note_link_lost(const Snapshot& inventory, const std::string& device, int port);
    // Drops what belongs to adapters that have gone.
    void keep_only(const Snapshot& inventory);

    // Fills in readings and interfaces, and says whether the snapshot is complete.
    void apply(Snapshot& snapshot, const WorkerPool& pool) const;

private:
    using Key = std::pair<Job::Kind, std::string>;

    struct Stored {
        Answer answer;
        Time stands_until{};
    };

    [[nodiscard]] const Answer* believable(const Key& key, const WorkerPool& pool) const;

    std::map<Key, Stored> answers_;
    std::map<std::string, std::map<int, unsigned>> drops_;
};

} // namespace ibready
