#include "host/rounds.hpp"

#include "fabric/questions.hpp"
#include "os/queue_pair.hpp"

namespace ib_ready {

// Sends all findings after each answer, so that none is lost if a later query hangs.
static void do_round(const Channel& channel, const FabricSchedule::Round& round, const FabricOptions& options) {
    std::optional<Fault> verbs_outcome;
    const auto report = [&](FabricFindings findings) {
        findings.verbs_outcome = verbs_outcome;
        channel.send(wire::pack(std::move(findings)));
    };
    if (round.questions.verbs) {
        verbs_outcome = test_verbs(Tree(options.sysfs_root, Tree::Blocking::allowed), round.port);
        report({});
    }
    if (round.questions.sends_packets())
        ask_fabric(round.port, round.questions, options, report);
}

Fault Rounds::start(const FabricSchedule::Round& round) try {
    // This is longer than any one question takes, including its retries.
    constexpr Duration silence_limit = 8s;
    const uint64_t serial = round.serial;
    const auto work = [&](const Channel& channel) { do_round(channel, round, options_); };
    const auto on_message = [this, serial](const std::string& message) {
        running_.at(serial).findings = wire::unpack<FabricFindings>(message);
    };
    const auto on_end = [this, serial](TimedChild::End end) { finish(serial, end); };
    auto child = std::make_unique<TimedChild>(loop_, TimedChild::Limits{silence_limit}, work, on_message, on_end);
    running_[serial].child = std::move(child);
    return {};
} catch (const NoResources& error) {
    return {Reason::no_resources, std::string("cannot be tested: ") + error.what()};
}

void Rounds::finish(uint64_t serial, TimedChild::End end) {
    FabricFindings findings = running_.at(serial).findings;
    running_.erase(serial);
    if (end == TimedChild::End::died)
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
