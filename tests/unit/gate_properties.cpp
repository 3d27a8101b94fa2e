// Random timelines and rules, judged by a model that shares no code with the verdict.
#include "catch.hpp"
#include "core/wait/gate.hpp"
#include "hosts.hpp"

#include <algorithm>
#include <random>

namespace ibready {
namespace {

enum class Slot { empty, pending, ethernet, down, init, stalled, slow, good };
constexpr size_t slot_count = 4;
using Slots = std::array<Slot, slot_count>;

std::string slot_address(size_t slot) {
    return "0000:1" + std::to_string(slot) + ":00.0";
}

struct ModelGroup {
    // A bit for each slot; none for every port.
    unsigned slots;
    // 0 for all.
    unsigned min_ports;
    bool needs_rate;

    [[nodiscard]] bool holds_on(const Slots& state) const {
        unsigned ready = 0;
        unsigned places = 0;
        for (size_t i = 0; i < slot_count; ++i) {
            const bool named = (slots & (1U << i)) != 0;
            if (slots != 0 && !named)
                continue;
            ready += state.at(i) == Slot::good || (state.at(i) == Slot::slow && !needs_rate) ? 1 : 0;
            places += named || (state.at(i) != Slot::empty && state.at(i) != Slot::ethernet) ? 1 : 0;
        }
        return ready >= (min_ports != 0 ? min_ports : std::max(places, 1U));
    }

    [[nodiscard]] std::string text(size_t number) const {
        std::string lines = "[Require g" + std::to_string(number) +
                            "]\nMinPorts=" + (min_ports == 0 ? "all" : std::to_string(min_ports));
        for (size_t i = 0; i < slot_count; ++i)
            if ((slots & (1U << i)) != 0)
                lines += "\nPorts=pci:" + slot_address(i);
        return lines + (needs_rate ? "\nMinRate=200\n" : "\n");
    }
};

Host host_in(const Slots& state) {
    Host host;
    for (size_t i = 0; i < slot_count; ++i) {
        const Slot slot = state.at(i);
        if (slot == Slot::pending)
            host.add_function(slot_address(i));
        if (slot <= Slot::pending)
            continue;
        Port& port = host.add("mlx5_" + std::to_string(i), slot_address(i));
        port.link_layer = slot == Slot::ethernet ? "Ethernet" : "InfiniBand";
        port.stalled = slot == Slot::stalled;
        port.reading.rate = Rate{slot == Slot::slow ? 50000U : 200000U, ""};
        if (slot == Slot::down || slot == Slot::init)
            port.reading.link = slot == Slot::down ? link_down : link_init;
    }
    return host;
}

class Trial {
public:
    explicit Trial(unsigned seed)
        : random_(seed), required_(below(2) == 0), timeout_(1s * (1 + below(12))), settle_(1s * below(3)) {
        text_ = "[Gate]\nInfiniBand=" + std::string(required_ ? "required" : "auto") +
                "\nTimeout=" + std::to_string(timeout_ / 1s) + "\nSettle=" + std::to_string(settle_ / 1s) + "\n";
        for (unsigned count = 1 + below(2); count > 0; --count) {
            groups_.push_back({below(2) == 0 ? 0 : below(1U << slot_count), below(3), below(2) == 0});
            text_ += groups_.back().text(count);
        }
        for (Slot& slot : state_)
            slot = static_cast<Slot>(below(8));
    }

    Gate::Decision run() {
        INFO(text_);
        const Settings settings = settings_from(text_);
        Gate gate(settings, [](Time) { return true; });
        Time holding_since = forever;
        for (Time now = 0s;; now = std::min<Time>(now + 1ms * (1 + below(900)), timeout_)) {
            const bool holds = std::all_of(groups_.begin(), groups_.end(),
                                           [&](const ModelGroup& group) { return group.holds_on(state_); });
            const bool exempt = !required_ && std::all_of(state_.begin(), state_.end(), [](Slot slot) {
                return slot == Slot::empty || slot == Slot::ethernet;
            });
            holding_since = holds ? std::min(holding_since, now) : forever;

            const Snapshot snapshot = host_in(state_).look(settings);
            REQUIRE(assess(snapshot, settings).passes() == (holds || exempt));
            const Gate::Decision decision = gate.step(snapshot, now);
            if (decision == Gate::Decision::open)
                REQUIRE((exempt || (holds && now - holding_since >= settle_)));
            else if (settle_ == 0s)
                REQUIRE(gate.assessment().line() == assess(snapshot, settings).line());
            REQUIRE((decision == Gate::Decision::open || settle_ > 0s || !(holds || exempt)));
            REQUIRE((decision == Gate::Decision::keep_waiting) == (decision != Gate::Decision::open && now < timeout_));
            if (decision != Gate::Decision::keep_waiting)
                return decision;
            state_.at(below(slot_count)) = below(2) == 0 ? Slot::good : static_cast<Slot>(below(8));
        }
    }

private:
    unsigned below(size_t limit) { return static_cast<unsigned>(random_() % limit); }

    std::mt19937 random_;
    bool required_;
    Duration timeout_;
    Duration settle_;
    std::string text_;
    std::vector<ModelGroup> groups_;
    Slots state_{};
};

} // namespace

TEST_CASE("the gate opens only when the rules hold, ends by its deadline, and agrees with a check") {
    std::map<Gate::Decision, unsigned> endings;
    for (unsigned seed = 1; seed <= 1500; ++seed) {
        INFO("seed " << seed);
        ++endings[Trial(seed).run()];
    }
    // Or the timelines would have shown little.
    CHECK(endings[Gate::Decision::open] > 300);
    CHECK(endings[Gate::Decision::give_up] > 300);
}

} // namespace ibready
