#include "sys/observe/fabric_prober.hpp"

#include "sys/process/wire_fields.hpp"

#include <algorithm>
#include <sys/random.h>

namespace ibready {

IB_WIRE_FIELDS(FabricProgress, findings, packets)

namespace {

constexpr size_t most_rounds_at_once = 32;
// Longer than any one question takes with its retries.
constexpr Duration silence_limit = 8s;

// Nodes boot in step, from one image, so neither the clock nor the process number tells them apart.
// std::random_device could block this early in a boot.
uint32_t jitter_seed(const HostIdentity& host) {
    uint32_t seed = 0;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) < 0)
        seed = static_cast<uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    return seed ^ static_cast<uint32_t>(std::hash<std::string>()(host.short_name));
}

} // namespace

FabricProber::FabricProber(Loop& loop, const Settings& settings, FabricOptions options, Duration spread,
                           Loop::Callback on_news)
    : loop_(loop), options_(std::move(options)), schedule_(settings, spread, jitter_seed(settings.host)),
      on_news_(std::move(on_news)), timer_(loop, [this] { on_timer(); }) {}

void FabricProber::update(Snapshot& snapshot) {
    schedule_.update(snapshot, now());
    arm();
}

bool FabricProber::confirm_since(Time moment) {
    const bool fresh = schedule_.confirm_since(moment, now());
    arm();
    return fresh;
}

// A round after the deadline could send nothing, and would put silence in the place of a real answer.
size_t FabricProber::room() const {
    return now() < options_.deadline ? most_rounds_at_once - running_.size() : 0;
}

void FabricProber::arm() {
    Time next = room() > 0 ? schedule_.next_due() : forever;
    for (const Running& running : running_)
        next = std::min(next, running.give_up_at);
    timer_.set(next);
}

void FabricProber::start(const FabricSchedule::Round& round) {
    Running& running = running_.emplace_back();
    running.round = round;
    running.give_up_at = now() + silence_limit;
    const auto body = [&](const Channel& channel) {
        ask_fabric(round.port, round.questions, options_,
                   [&](const FabricProgress& progress) { channel.send(wire::pack(progress)); });
    };
    running.child.emplace(loop_, body, [this, &running](const std::optional<std::string>& message) {
        if (!message) {
            finish(running);
            return;
        }
        running.progress = wire::unpack<FabricProgress>(*message);
        running.give_up_at = now() + silence_limit;
    });
}

void FabricProber::finish(const Running& running) {
    schedule_.finish(running.round, running.progress.findings, running.progress.packets, now());
    running_.remove_if([&](const Running& other) { return &other == &running; });
    arm();
    on_news_();
}

void FabricProber::on_timer() {
    for (const FabricSchedule::Round& round : schedule_.start_due(now(), room()))
        start(round);
    arm();
    const auto stuck = std::find_if(running_.begin(), running_.end(),
                                    [](const Running& running) { return now() >= running.give_up_at; });
    if (stuck != running_.end())
        finish(*stuck);
}

} // namespace ibready
