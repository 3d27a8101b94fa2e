// A random host with a random future, random rules, and what it has truly earned. It shares no code with the gate.
#pragma once

#include "base/text.hpp"
#include "base/time.hpp"

#include <array>
#include <random>

namespace ib_ready {

constexpr size_t slot_count = 4;

struct Slot {
    enum class Card { none, without_driver, ethernet, infiniband };
    enum class Firmware { works, fails, stuck };

    Card card = Card::infiniband;
    bool active = true;
    bool fast = true;
    Firmware firmware = Firmware::works;
    Duration read_time = 1ms;
    unsigned renames = 0;
    uint64_t errors = 0;

    [[nodiscard]] bool has_link() const { return card == Card::infiniband && active; }
};

struct Moment {
    Time time{};
    std::array<Slot, slot_count> slots{};
    bool sm_answers = true;
    // The slot that has changed, and whether the kernel's event for it gets through.
    size_t changed = 0;
    bool announced = false;
};

struct ModelGroup {
    // A bit for each slot; none for every port.
    unsigned slots = 0;
    // 0 for all.
    unsigned min_ports = 0;
    bool needs_rate = false;
    bool needs_sm = false;

    [[nodiscard]] bool holds(size_t slot) const { return slots == 0 || (slots & (1U << slot)) != 0; }
    [[nodiscard]] bool likes(const Slot& slot) const { return slot.has_link() && (slot.fast || !needs_rate); }
};

inline std::string slot_address(size_t slot) { return format_text("0000:1{}:00.0", slot); }

class World {
public:
    explicit World(unsigned seed) : random_(seed) {
        single_look = below(8) == 0;
        required = below(2) == 0;
        has_events = below(4) != 0;
        has_slow_firmware = below(2) == 0;
        longest_read = single_look ? 2600ms : std::array{1ms, 2600ms, 2600ms, 8000ms}.at(below(4));
        workers = single_look || below(8) != 0 ? 64 : 1 + below(2);
        settle = single_look ? 0s : 1s * std::array{0, 0, 1, 3, 8}.at(below(5));
        for (unsigned count = 1 + below(2); count > 0; --count)
            groups.push_back({below(2) == 0 ? 0 : below(1U << slot_count), below(3), below(2) == 0, below(4) == 0});
        Moment moment;
        for (unsigned count = below(6); count > 0; --count)
            change(moment);
        if (!single_look && has_slow_firmware && below(4) == 0)
            take_turns(moment);
        history.push_back(moment);
        for (unsigned count = single_look ? 0 : below(12); count > 0; --count) {
            moment.time += below(3) == 0 ? 1us * (1 + below(3000)) : 1ms * (1 + below(2500));
            change(moment);
            history.push_back(moment);
        }
    }

    unsigned below(size_t limit) { return static_cast<unsigned>(random_() % limit); }

    [[nodiscard]] std::string settings_file() const {
        std::string text =
            format_text("[Gate]\nInfiniBand={}\nSettle={}\n", required ? "required" : "auto", settle / 1s);
        for (const ModelGroup& group : groups) {
            text += format_text("[Require g{}]\nMinPorts={}\nMinRate={}\nLiveSM={}\n", &group - groups.data(),
                                group.min_ports == 0 ? "all" : std::to_string(group.min_ports),
                                group.needs_rate ? "200" : "", group.needs_sm);
            for (size_t slot = 0; slot < slot_count; ++slot)
                text += group.slots != 0 && group.holds(slot) ? "Ports=pci:" + slot_address(slot) + "\n" : "";
        }
        return text;
    }

    [[nodiscard]] const Moment& at(Time time) const {
        return *std::prev(std::ranges::upper_bound(history, std::max(time, Time()), {}, &Moment::time));
    }

    // Whether `test` held at some moment of that span.
    template <typename Test> [[nodiscard]] bool ever(Time from, Time to, Test test) const {
        return std::any_of(&at(from), &at(to) + 1, test);
    }

    // The last moment lasts for ever. Is it one that the gate must pass?
    [[nodiscard]] bool ends_ready() const {
        const Moment& last = history.back();
        return std::ranges::all_of(groups, [&](const ModelGroup& group) {
            unsigned ready = 0;
            unsigned places = 0;
            for (size_t i = 0; i < slot_count; ++i) {
                const auto had_port = [&](const Moment& moment) {
                    return moment.slots.at(i).card == Slot::Card::infiniband;
                };
                const Slot& slot = last.slots.at(i);
                if (!group.holds(i))
                    continue;
                ready +=
                    group.likes(slot) && slot.firmware == Slot::Firmware::works && (last.sm_answers || !group.needs_sm)
                        ? 1
                        : 0;
                places += group.slots != 0 || slot.card == Slot::Card::without_driver || ever(0s, last.time, had_port)
                              ? 1
                              : 0;
            }
            return ready >= (group.min_ports != 0 ? group.min_ports : std::max(places, 1U));
        });
    }

    bool single_look;
    bool required;
    bool has_events;
    // It may also be stuck.
    bool has_slow_firmware;
    Duration longest_read{};
    unsigned workers = 0;
    Duration settle{};
    std::vector<ModelGroup> groups;
    std::vector<Moment> history;

private:
    // One link goes just before another comes, so that old answers would add up to a pass.
    void take_turns(Moment& moment) {
        for (Slot& slot : moment.slots)
            slot.read_time = 1ms * (1 + below(static_cast<size_t>(longest_read / 1ms))) / (below(2) == 0 ? 10 : 1);
        size_t down = below(slot_count);
        moment.slots.at(down).active = false;
        for (unsigned count = below(6); count > 0; --count) {
            const size_t next = (down + 1 + below(slot_count - 1)) % slot_count;
            for (const size_t slot : {next, std::exchange(down, next)}) {
                history.push_back(moment);
                moment.time += 1ms * (1 + below(slot == next ? 2500 : 600));
                moment.slots.at(moment.changed = slot).active = slot != next;
                moment.announced = has_events && below(2) == 0;
            }
        }
    }

    void change(Moment& moment) {
        Slot& slot = moment.slots.at(moment.changed = below(slot_count));
        moment.announced = has_events && below(4) != 0;
        switch (below(14)) {
        case 0:
            slot.card = static_cast<Slot::Card>(below(4));
            break;
        case 1:
        case 2:
            slot.active = !slot.active;
            break;
        case 3:
            slot.fast = !slot.fast;
            break;
        case 4:
            slot.firmware = static_cast<Slot::Firmware>(below(has_slow_firmware ? 3 : 2));
            break;
        case 5:
        case 6:
        case 7:
            slot.read_time = has_slow_firmware
                                 ? 1ms * (1 + below(static_cast<size_t>(longest_read / 1ms))) / (below(3) == 0 ? 10 : 1)
                                 : 1ms;
            break;
        case 8:
            ++slot.renames;
            break;
        case 9:
            ++slot.errors;
            break;
        case 10:
        case 11:
            moment.sm_answers = !moment.sm_answers;
            break;
        default:
            slot = {.read_time = slot.read_time, .renames = slot.renames, .errors = slot.errors};
        }
    }

    std::minstd_rand random_;
};

} // namespace ib_ready
