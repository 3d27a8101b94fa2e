// The real look cycle and gate on virtual time, in random worlds: never a pass that the host did not earn, and
// always a pass soon after it has.
//
//   simulation [TIMELINES [FIRST_SEED]]
#include "../unit/hosts.hpp"
#include "gate/assess.hpp"
#include "gate/gate.hpp"
#include "world.hpp"

#include <functional>

namespace {

// Longer than a wait's, which changes nothing but the number of looks.
constexpr Duration period = 400ms;
// The longest from one look to the next, with the time that a look takes.
constexpr Duration look_gap = wait_period_with_events + 400ms;
constexpr Duration event_delay = 200us;

std::string device_name(size_t slot, const Slot& state) { return fmt::format("ib{}_{}", slot, state.renames); }

// Plays the session, the workers and the kernel.
class Timeline {
public:
    explicit Timeline(unsigned seed)
        : world(seed * 2654435761U), settings_(settings_from(world.settings_file())),
          gate_(settings_, {world.single_look ? look_limit : forever, world.single_look}),
          cycle_(settings_,
                 {{.rate = world.below(4) == 0},
                  world.has_events,
                  world.single_look ? forever : period,
                  world.single_look ? forever : wait_period_with_events,
                  8,
                  {world.single_look ? 0s : 1s, forever, seed}},
                 0s) {
        for (size_t i = 1; i < world.history.size(); ++i)
            if (world.history[i].announced)
                later(world.history[i].time + event_delay,
                      [this, i] { announce(world.history[i - 1], world.history[i]); });
    }

    // Says what went wrong, or nothing.
    std::string run() {
        const bool must_open = world.ends_ready();
        const bool asks_sm = std::ranges::any_of(world.groups, &ModelGroup::needs_sm);
        const Time end = world.history.back().time + 2 * look_gap + world.settle + (must_open && asks_sm ? 11s : 0s) +
                         ((must_open && world.has_slow_firmware) || world.single_look ? 20s : 0s);
        step(Demand{.snapshot_at = gate_.terms().deadline});
        while (decision == Gate::Decision::keep_waiting && now_ <= end) {
            if (!agenda_.empty() && agenda_.begin()->first <= wake_at_) {
                const auto next = agenda_.extract(agenda_.begin());
                now_ = next.key();
                next.mapped()();
            } else if ((now_ = wake_at_) != forever) {
                step(event::Wake{in_workers_});
            }
        }
        if (!misuse_.empty())
            return misuse_;
        if (decision == Gate::Decision::open)
            return is_earned() ? "" : "a false pass at " + format_timespan(now_);
        if (world.single_look && decision == Gate::Decision::keep_waiting)
            return "a look without end";
        return must_open ? "no pass, but " + gate_.assessment().line() : "";
    }

    World world;
    Gate::Decision decision = Gate::Decision::keep_waiting;

private:
    void later(Time when, std::function<void()> work) { agenda_.emplace(when, std::move(work)); }

    void step(Event event) {
        const Actions actions = cycle_.step(std::move(event), now_);
        wake_at_ = actions.wake_at;
        for (const Job& job : actions.jobs)
            start(job);
        for (const FabricSchedule::Round& round : actions.rounds)
            ask(round.serial);
        if (actions.snapshot)
            judge(*actions.snapshot);
        if (actions.scan)
            later(now_ + 300us, [this, inventory = scan()] { step(event::Scanned{inventory, seen_}); });
    }

    void judge(const Snapshot& snapshot) {
        const Gate::Step reply = gate_.step(snapshot, now_);
        if ((decision = reply.decision) != Gate::Decision::keep_waiting)
            return;
        seen_ = updated_seen(snapshot, seen_);
        step(reply.demand);
        std::set<std::string> adapters;
        for (const Port& port : snapshot.ports)
            adapters.insert(port.adapter);
        if (world.has_events && std::exchange(listening_, adapters) != adapters)
            later(now_ + 1ms, [this, adapters] { step(event::Listening{adapters}); });
    }

    [[nodiscard]] Snapshot scan() const {
        Host host;
        for (size_t i = 0; i < slot_count; ++i) {
            const Slot& slot = world.at(now_).slots.at(i);
            if (slot.card == Slot::Card::without_driver)
                host.add_function(slot_address(i));
            if (slot.card < Slot::Card::ethernet)
                continue;
            Port& port = host.add(device_name(i, slot), slot_address(i));
            port.link_layer = slot.card == Slot::Card::ethernet ? "Ethernet" : "InfiniBand";
            port.reading = port.details = {};
        }
        return host.hardware;
    }

    // A slow read gives the state at any moment of its course.
    void start(const Job& job) {
        if (!in_workers_.insert(job.key).second)
            misuse_ = "a second read of " + job.key.second;
        const auto index = static_cast<size_t>(job.key.second.at(6) - '0');
        const auto works = [&](const Moment& moment) {
            return moment.slots.at(index).firmware != Slot::Firmware::stuck;
        };
        const Moment* resumes = std::find_if(&world.at(now_), &world.at(forever) + 1, works);
        if (resumes > &world.history.back())
            return;
        const Time begun = std::max(now_, resumes->time);
        const Duration took = resumes->slots.at(index).read_time * (75 + world.below(26)) / 100;
        const Slot& slot = world.at(begun + took * world.below(101) / 100).slots.at(index);
        if (begun + took - now_ >= late_after)
            slowest_.at(index) = std::max(slowest_.at(index), begun + took - now_);

        Answer answer;
        Reading& reading = answer.readings[1];
        answer.gone = slot.card < Slot::Card::ethernet || device_name(index, slot) != job.target;
        if (answer.gone || slot.firmware == Slot::Firmware::fails)
            reading.fault = {Reason::unreadable, "fails"};
        else
            reading = {slot.has_link() ? link_active : link_init,
                       {},
                       Rate{slot.fast ? 200000U : 100000U, ""},
                       {},
                       {},
                       {},
                       false,
                       {{"symbol_error", slot.errors}}};
        later(begun + took, [this, key = job.key, answer] {
            in_workers_.erase(key);
            step(event::Answered{key, answer});
        });
    }

    void ask(uint64_t serial) {
        const bool answers = world.at(now_).sm_answers;
        later(now_ + (answers ? 2ms : 1000ms), [this, serial, answers] {
            step(event::FabricAnswered{
                serial, {.sm_outcome = answers ? Fault{} : Fault{Reason::sm_silent, "silent"}, .packets = 1}});
        });
    }

    void announce(const Moment& before, const Moment& after) {
        const Slot& was = before.slots.at(after.changed);
        const Slot& is = after.slots.at(after.changed);
        const bool lost = was.has_link() && !is.has_link();
        if (was.has_link() != is.has_link() && listening_.contains(slot_address(after.changed))) {
            if (lost)
                known_losses_.emplace_back(after.changed, after.time);
            step(event::PortChanged{slot_address(after.changed), 1, lost});
        }
        if (was.card != is.card && decision == Gate::Decision::keep_waiting)
            step(event::HostChanged{});
    }

    // How long ago the gate may have last seen that port. A wait that has no late reads passes on a fresh look.
    [[nodiscard]] Duration slack(size_t slot, Time time) const {
        if (world.single_look)
            return look_limit;
        if (slowest_.at(slot) > 0s)
            return 3 * slowest_.at(slot) + look_gap;
        return time == now_ && !world.has_slow_firmware ? 20ms : look_gap;
    }

    [[nodiscard]] bool port_has_earned(const ModelGroup& group, size_t slot, Time time, bool by_errors) const {
        Time from = time - slack(slot, time);
        for (const auto& [lost, when] : known_losses_)
            from = !by_errors && lost == slot && when <= time ? std::max(from, when) : from;
        // Errors that a later look must have seen.
        const bool has_errors = by_errors && world.settle > 0s && time > now_ - world.settle &&
                                time < now_ - slack(slot, time) &&
                                world.at(time).slots.at(slot).errors != world.at(time - 1us).slots.at(slot).errors;
        const Duration sm_slack = (time == now_ ? confirmation_life : confirmation_period + 1s) +
                                  *std::ranges::max_element(slowest_) * 2 +
                                  look_gap * (world.has_slow_firmware ? 5 : 0) + 50ms;
        return group.holds(slot) && !has_errors &&
               world.ever(from, time, [&](const Moment& moment) { return group.likes(moment.slots.at(slot)); }) &&
               (!group.needs_sm ||
                world.ever(time - sm_slack, time, [](const Moment& moment) { return moment.sm_answers; }));
    }

    [[nodiscard]] bool had_adapter_throughout(size_t slot, Time time) const {
        return !world.ever(time - look_gap, time, [&](const Moment& moment) {
            return moment.slots.at(slot).card == Slot::Card::none || moment.slots.at(slot).card == Slot::Card::ethernet;
        });
    }

    // Errors and lost links are held against the pass apart. A counter does not tell when between two looks it rose,
    // so no gate can know that it was during the short outage of a spare port.
    [[nodiscard]] bool is_earned_at(Time time, bool by_errors) const {
        return std::ranges::all_of(world.groups, [&](const ModelGroup& group) {
            unsigned ready = 0;
            unsigned places = 0;
            for (size_t slot = 0; slot < slot_count; ++slot) {
                ready += port_has_earned(group, slot, time, by_errors) ? 1 : 0;
                places += group.holds(slot) && (group.slots != 0 || had_adapter_throughout(slot, time)) ? 1 : 0;
            }
            return ready >= (group.min_ports != 0 ? group.min_ports : std::max(places, 1U));
        });
    }

    [[nodiscard]] bool is_earned() const {
        if (gate_.assessment().verdict == Verdict::no_infiniband)
            return !world.required && seen_.empty() &&
                   std::ranges::none_of(std::array{0U, 1U, 2U, 3U},
                                        [&](size_t slot) { return had_adapter_throughout(slot, now_); });
        // The worst moments of the span are its ends, and those just before and after each change.
        std::vector<Time> times{now_ - world.settle, now_};
        for (const Moment& moment : world.history)
            append(times, {moment.time - 1us, moment.time});
        return now_ >= world.settle && std::ranges::all_of(times, [&](Time time) {
                   return time < now_ - world.settle || time > now_ ||
                          (is_earned_at(time, false) && is_earned_at(time, true));
               });
    }

    Settings settings_;
    Gate gate_;
    LookCycle cycle_;
    Time now_{};
    Time wake_at_{};
    std::multimap<Time, std::function<void()>> agenda_;
    std::set<Job::Key> in_workers_;
    std::set<std::string> listening_;
    std::vector<Port> seen_;
    std::array<Duration, slot_count> slowest_{};
    std::vector<std::pair<size_t, Time>> known_losses_;
    std::string misuse_;
};

} // namespace

int main(int count, char** words) try {
    const uint64_t timelines = count > 1 ? parse_digits(words[1]).value() : 10000;
    const uint64_t first = count > 2 ? parse_digits(words[2]).value() : 1;
    uint64_t passes = 0;
    uint64_t faults = 0;
    for (uint64_t seed = first; seed < first + timelines; ++seed) {
        Timeline timeline(static_cast<unsigned>(seed));
        if (const std::string fault = timeline.run(); !fault.empty() && ++faults <= 3)
            fmt::print("seed {}: {}\n{}", seed, fault, timeline.world.settings_file());
        passes += timeline.decision == Gate::Decision::open ? 1 : 0;
    }
    fmt::print("{} timelines: {} ended in a pass, {} went wrong\n", timelines, passes, faults);
    // With too few of either ending, they would have shown little.
    return faults == 0 && (timelines < 100 || (passes > timelines / 4 && passes < timelines / 10 * 9)) ? 0 : 1;
} catch (const std::exception& error) {
    fputs(error.what(), stderr); // NOLINT(cert-err33-c)
    return 2;
}
