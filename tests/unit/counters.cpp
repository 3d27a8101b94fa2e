
#include "diag/counters.hpp"
#include "catch.hpp"

#include <random>

namespace ib_ready {

namespace {

CounterValue change_of(const std::string& name, uint64_t before, uint64_t now) {
    const Counters start{{name, before}};
    return counter_values({{name, now}}, &start).at(0);
}

} // namespace

TEST_CASE("data counters become bytes") {
    const CounterValue total = counter_values({{"port_xmit_data", 10}}, nullptr).at(0);
    CHECK(total.name == "port_xmit_bytes");
    CHECK(total.value == 40U);
    CHECK(change_of("port_rcv_data", 1ULL << 40U, (1ULL << 40U) + 3).value == 12U);
}

TEST_CASE("a saturated or reset counter has no value") {
    using State = CounterValue::State;
    CHECK(change_of("symbol_error", 65535, 65535).state == State::saturated);
    CHECK(change_of("local_link_integrity_errors", 2, 15).state == State::saturated);
    CHECK(change_of("port_xmit_packets", 0, UINT32_MAX).state == State::saturated);
    CHECK(change_of("symbol_error", 15, 255).value == 240U);
    CHECK(change_of("symbol_error", 65535, 3).state == State::reset);
    CHECK_FALSE(change_of("symbol_error", 9, 3).value);
}

TEST_CASE("congestion is no link error") {
    CHECK(risen_link_errors({{"port_xmit_wait", 0}, {"link_downed", 0}}, {{"port_xmit_wait", 9}, {"link_downed", 1}}) ==
          Counters{{"link_downed", 1}});
}

TEST_CASE("a rise counts whole for a span, unless its readings are further apart than that") {
    CHECK(Rise{0s, 60min, 6}.share(1h, 119min) == 6);
    CHECK(Rise{0s, 60min, 6}.share(1h, 120min) == 0);
    CHECK(Rise{0s, 3h, 6}.share(1h, 3h) == 2);
    CHECK(Rise{0s, 3h, 6}.share(1h, 210min) == 1);
}

TEST_CASE("a counter's history stays small, loses no fault, and keeps none for much longer than its span") {
    std::mt19937 random(1); // NOLINT(cert-msc*): the same run each time
    for (const Duration pace : {Duration(75ms), Duration(10s), Duration(1h)}) {
        CounterHistory history;
        std::vector<Duration> times;
        Duration now{};
        while (times.size() < 20000) {
            for (auto quiet_looks = random() % 100 == 0 ? 50 : 0; quiet_looks > 0; --quiet_looks)
                history.add(times.size(), now += pace);
            times.push_back(now += pace);
            history.add(times.size(), now);
        }
        CHECK(history.rises.size() == CounterHistory::most_rises);
        for (Duration span = 2 * pace; span < 2 * now; span = span * 11 / 10) {
            const auto truly = [&](Duration within) {
                return static_cast<double>(times.end() - std::ranges::upper_bound(times, now - within));
            };
            double counted = 0;
            for (const Rise& rise : history.rises)
                counted += rise.share(span, now);
            REQUIRE(counted >= truly(span));
            REQUIRE(counted <= truly(span * 13 / 10));
        }
    }
}

} // namespace ib_ready
