#include "host/rounds.hpp"

#include "fabric/questions.hpp"
#include "os/queue_pair.hpp"

namespace ib_ready {

// Sends all the findings so far whenever there are more, so that a later question that hangs loses none.
static void do_round(const Channel& channel, const FabricSchedule::Round& round, const FabricOptions& options) {
    FabricFindings last;
    const auto report = [&](FabricFindings findings) {
        findings.verbs_outcome = last.verbs_outcome;
        channel.send(wire::pack(std::pair(last = findings, false)));
    };
    if (round.questions.verbs) {
        last.verbs_outcome = test_verbs(Tree(options.sysfs_root, Tree::Blocking::allowed), round.port);
        report({});
    }
    if (round.questions.sends_packets())
        ask_fabric(round.port, round.questions, options, report);
    channel.send(wire::pack(std::pair(last, true)));
}

Fault Rounds::start(const FabricSchedule::Round& round) try {
    // Longer than any one question takes with its retries.
    constexpr Duration silence_limit = 8s;
    const uint64_t serial = round.serial;
    Running started;
    started.silence = std::make_unique<Timer>(loop_, [this, serial] {
        running_.at(serial).done = true;
        finish(serial);
    });
    started.silence->set(time_since_start() + silence_limit);
    const auto body = [&](const Channel& channel) { do_round(channel, round, options_); };
    started.child = std::make_unique<Child>(loop_, body, [=, this](const std::optional<std::string>& message) {
        if (!message)
            return finish(serial);
        Running& running = running_.at(serial);
        std::tie(running.findings, running.done) = wire::unpack<std::pair<FabricFindings, bool>>(*message);
        running.silence->set(time_since_start() + silence_limit);
    });
    running_[serial] = std::move(started);
    return {};
} catch (const NoResources& error) {
    return {Reason::no_resources, std::string("cannot be tested: ") + error.what()};
}

void Rounds::finish(uint64_t serial) {
    FabricFindings findings = running_.at(serial).findings;
    if (!running_.extract(serial).mapped().done)
        findings.obstacle = {Reason::no_resources, "cannot be tested: the process that ib-ready tests with has died"};
    on_findings_(serial, findings);
}

Duration Rounds::starvation() {
    Duration longest{};
    for (const auto& [serial, running] : running_)
        longest = std::max(longest, running.child->starvation());
    return longest;
}

} // namespace ib_ready
