// The real watch and gate on virtual time, in random worlds: never a pass that the host did not earn, and
// always a pass soon after it has.
//
//   simulation [TIMELINES [FIRST_SEED]]
#include "../unit/hosts.hpp"
#include "gate/assess.hpp"
#include "gate/gate.hpp"
#include "gate/lost_ports.hpp"
#include "gate/timing.hpp"
#include "world.hpp"

#include <functional>
#include <iostream>

namespace ib_ready {

namespace {

// The longest from one look to the next, with the time that a look takes.
constexpr Duration look_gap = wait_period + slow_after + 10ms;
constexpr Duration event_delay = 200us;

constexpr std::array<size_t, slot_count> all_slots{0, 1, 2, 3};

// What a read has found, and when that was true.
struct Sample {
    Time time = -1us;
    Slot slot{.active = false};
};

std::string device_name(size_t slot, const Slot& state) { return format_text("ib{}_{}", slot, state.renames); }

Terms terms_of(const World& world) {
    if (world.single_look)
        return {.deadline = check_limit, .single_look = true, .deadline_if_passing = passing_check_limit};
    return {};
}

// Plays the mode, the workers and the kernel.
class Timeline : public System {
public:
    explicit Timeline(unsigned seed)
        : world(seed * 2654435761U), settings_(settings_from(world.settings_file())), gate_(settings_, terms_of(world)),
          watch_(settings_,
                 {.detail_request = {.rate = world.below(4) == 0},
                  .period = world.single_look ? forever : wait_period,
                  .fabric = {.spread = world.single_look ? 0s : 1s, .seed = seed}},
                 *this) {
        for (size_t i = 1; i < world.history.size(); ++i)
            if (world.history[i].announced)
                later(world.history[i].time + event_delay,
                      [this, i] { announce(world.history[i - 1], world.history[i]); });
    }

    // Says what went wrong, or nothing.
    std::string run() {
        // Stuck firmware can take up a few workers for good.
        const bool is_short = world.workers < slot_count;
        const bool must_open = world.ends_ready() && !(is_short && world.has_slow_firmware);
        const bool asks_sm = std::ranges::any_of(world.groups, &ModelGroup::needs_sm);
        const Time end = world.history.back().time + 2 * look_gap + world.settle + (must_open && asks_sm ? 11s : 0s) +
                         (must_open && world.has_slow_firmware ? 6 * world.longest_read : 0s) +
                         (world.single_look ? check_limit : 0s);
        while (decision == Gate::Decision::keep_waiting && now_ <= end) {
            if (!agenda_.empty() && agenda_.begin()->first <= wake_at_) {
                const auto next = agenda_.extract(agenda_.begin());
                now_ = next.key();
                next.mapped()();
            } else if ((now_ = wake_at_) != forever) {
                watch_.on_timer();
            }
        }
        if (!misuse_.empty())
            return misuse_;
        if (decision == Gate::Decision::open)
            return is_earned() && was_ready_together() ? "" : "a false pass at " + format_timespan(now_);
        if (world.single_look && decision == Gate::Decision::keep_waiting)
            return "a look without end";
        return must_open ? "no pass, but " + gate_.assessment().line() : "";
    }

    World world;
    Gate::Decision decision = Gate::Decision::keep_waiting;

private:
    void later(Time when, std::function<void()> work) { agenda_.emplace(when, std::move(work)); }

    Time now() override { return now_; }
    void set_timer(Time when) override { wake_at_ = when; }
    Duration starvation() override { return 0s; }
    void debug(const std::string& /*note*/) override {}

    std::optional<Demand> on_snapshot(Snapshot snapshot) override {
        for (const size_t slot : all_slots)
            if (shown_.at(slot).empty() || shown_.at(slot).back().time != answered_.at(slot).time)
                shown_.at(slot).push_back(answered_.at(slot));
        const Gate::Step step = gate_.step(snapshot, now_);
        if ((decision = step.decision) != Gate::Decision::keep_waiting)
            return std::nullopt;
        seen_ = updated_seen(snapshot, seen_);
        listening_.clear();
        for (const Port& port : snapshot.ports) {
            listening_.insert(port.adapter);
            const auto read = in_workers_.find({Job::Kind::ports, port.adapter});
            if (port.reading.fault.reason == Reason::stalled && !port.reading.fault.awaited &&
                (read == in_workers_.end() || now_ - read->second < stalled_after / 2))
                misuse_ = "blame on " + port.adapter + ", which has not had its time";
            if (port.is_up() && read != in_workers_.end() && now_ - read->second > overdue_after + slowest_)
                misuse_ = "an old answer of " + port.adapter + ", which is stuck";
        }
        return step.demand;
    }

    Inventory take_inventory() override {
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
        return {host.hardware, seen_};
    }

    // A slow read gives the state at any moment of its course.
    Fault start_read(const Job& job) override {
        if (in_workers_.size() >= world.workers)
            return {Reason::no_resources, "no worker"};
        if (!in_workers_.emplace(job.key, now_).second || (!ever_read_.insert(job.key).second && world.single_look))
            misuse_ = "a second read of " + job.key.second;
        const auto index = static_cast<size_t>(job.key.second.at(6) - '0');
        if (!world.ever(0s, now_,
                        [&](const Moment& one) { return one.slots.at(index).card == Slot::Card::infiniband; }))
            misuse_ = "a read of the Ethernet port " + job.key.second;
        const auto works = [&](const Moment& moment) {
            return moment.slots.at(index).firmware != Slot::Firmware::stuck;
        };
        const Moment* resumes = std::find_if(&world.at(now_), &world.at(forever) + 1, works);
        if (resumes > &world.history.back())
            return {};
        const Time begun = std::max(now_, resumes->time);
        const Duration took = resumes->slots.at(index).read_time * (75 + world.below(26)) / 100;
        const Time sampled = begun + took * world.below(101) / 100;
        const Slot& slot = world.at(sampled).slots.at(index);
        slowest_ = std::max(slowest_, begun + took - now_);

        Answer answer;
        PortReading& reading = answer.readings[1];
        answer.gone = slot.card < Slot::Card::ethernet || device_name(index, slot) != job.target;
        if (answer.gone || slot.firmware == Slot::Firmware::fails)
            reading.fault = {Reason::unreadable, "fails"};
        else
            reading = {.link = slot.has_link() ? link_active : link_init,
                       .rate = Rate{slot.fast ? 200000U : 100000U, ""},
                       .counters = {{"symbol_error", slot.errors}}};
        later(begun + took, [=, this, key = job.key] {
            if (key.first == Job::Kind::ports)
                answered_.at(index) = {sampled, slot};
            in_workers_.erase(key);
            watch_.on_answer(key, answer);
        });
        return {};
    }

    Fault start_round(const FabricSchedule::Round& round) override {
        const bool answers = world.at(now_).sm_answers;
        later(now_ + (answers ? 2ms : 1000ms), [this, serial = round.serial, answers] {
            watch_.on_findings(serial,
                               {.sm_outcome = answers ? Fault{} : Fault{Reason::sm_silent, "silent"}, .packets = 1});
        });
        return {};
    }

    void announce(const Moment& before, const Moment& after) {
        const Slot& was = before.slots.at(after.changed);
        const Slot& is = after.slots.at(after.changed);
        const bool lost = was.has_link() && !is.has_link();
        if (was.has_link() != is.has_link() && listening_.contains(slot_address(after.changed))) {
            if (lost)
                known_losses_.emplace_back(after.changed, after.time);
            watch_.on_port_event({slot_address(after.changed), 1, lost});
        }
        if (was.card != is.card && decision == Gate::Decision::keep_waiting)
            watch_.on_host_change();
    }

    // How long ago the gate may have last seen a port. An answer stands while the next read runs.
    [[nodiscard]] Duration slack() const {
        if (world.single_look)
            return check_limit;
        return world.has_slow_firmware
                   ? look_gap + 2 * slowest_ + (world.workers < slot_count ? stalled_after : overdue_after)
                   : look_gap;
    }

    [[nodiscard]] bool port_has_earned(const ModelGroup& group, size_t slot, Time time, bool by_errors) const {
        Time from = time - slack();
        for (const auto& [lost, when] : known_losses_)
            from = !by_errors && lost == slot && when <= time ? std::max(from, when) : from;
        // Errors that a later look must have seen.
        const bool has_errors = by_errors && world.settle > 0s && time > now_ - world.settle && time < now_ - slack() &&
                                world.at(time).slots.at(slot).errors != world.at(time - 1us).slots.at(slot).errors;
        const Duration sm_slack = (time == now_ ? Terms().fabric_pass_life : FabricSchedule::confirmation_period + 1s) +
                                  (world.has_slow_firmware ? slack() : 50ms);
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
                   std::ranges::none_of(all_slots, [&](size_t slot) { return had_adapter_throughout(slot, now_); });
        // The worst moments of the span are its ends, and those just before and after each change.
        std::vector<Time> times{now_ - world.settle, now_};
        for (const Moment& moment : world.history)
            append(times, {moment.time - 1us, moment.time});
        return now_ >= world.settle && std::ranges::all_of(times, [&](Time time) {
                   return time < now_ - world.settle || time > now_ ||
                          (is_earned_at(time, false) && is_earned_at(time, true));
               });
    }

    // Whether that port was found good both before and after that moment, and never bad since the first of those.
    [[nodiscard]] bool was_good_around(const ModelGroup& group, size_t slot, Time moment) const {
        const std::vector<Sample>& samples = shown_.at(slot);
        const auto is_bad = [&](const Sample& sample) { return !group.likes(sample.slot); };
        const auto first = std::find_if(samples.rbegin(), samples.rend(), is_bad).base();
        return group.holds(slot) && first != samples.end() && first->time <= moment &&
               samples.back().time >= moment - slow_after;
    }

    // Reads can prove no more than that.
    [[nodiscard]] bool was_ready_together() const {
        const auto all_were_good_around = [&](const Sample& sample) {
            for (size_t group = 0; group < world.groups.size(); ++group) {
                const auto is_good = [&](size_t slot) {
                    return was_good_around(world.groups[group], slot, sample.time);
                };
                if (std::cmp_less(std::ranges::count_if(all_slots, is_good),
                                  gate_.assessment().groups.at(group).wanted_ports))
                    return false;
            }
            return true;
        };
        return world.single_look || gate_.assessment().verdict == Verdict::no_infiniband ||
               std::ranges::any_of(
                   shown_, [&](const auto& samples) { return std::ranges::any_of(samples, all_were_good_around); });
    }

    Settings settings_;
    Gate gate_;
    Watch watch_;
    Time now_{};
    Time wake_at_{};
    std::multimap<Time, std::function<void()>> agenda_;
    // Each with its start.
    std::map<Job::Key, Time> in_workers_;
    std::set<Job::Key> ever_read_;
    std::set<std::string> listening_;
    std::vector<Port> seen_;
    Duration slowest_{};
    // The latest of each slot, and all those that were the latest when a snapshot was made.
    std::array<Sample, slot_count> answered_{};
    std::array<std::vector<Sample>, slot_count> shown_;
    std::vector<std::pair<size_t, Time>> known_losses_;
    std::string misuse_;
};

} // namespace

} // namespace ib_ready

int main(int count, char** words) try {
    using namespace ib_ready;
    const uint64_t timelines = count > 1 ? parse_digits(words[1]).value() : 10000;
    const uint64_t first = count > 2 ? parse_digits(words[2]).value() : 1;
    uint64_t passes = 0;
    uint64_t faults = 0;
    for (uint64_t seed = first; seed < first + timelines; ++seed) {
        Timeline timeline(static_cast<unsigned>(seed));
        if (const std::string fault = timeline.run(); !fault.empty() && ++faults <= 3)
            std::cout << format_text("seed {}: {}\n{}", seed, fault, timeline.world.settings_file());
        passes += timeline.decision == Gate::Decision::open ? 1 : 0;
    }
    std::cout << format_text("{} timelines: {} ended in a pass, {} went wrong\n", timelines, passes, faults);
    // With too few of either ending, they would have shown little.
    return faults == 0 && (timelines < 100 || (passes > timelines / 4 && passes < timelines / 10 * 9)) ? 0 : 1;
} catch (const std::exception& error) {
    fputs(error.what(), stderr); // NOLINT(cert-err33-c)
    return 2;
}
