// Puts the fabric rules' questions, each round in a child of its own that holds umad only meanwhile.
#pragma once

#include "core/wait/fabric_schedule.hpp"
#include "sys/fabric/fabric.hpp"
#include "sys/process/child.hpp"

#include <list>

namespace ibready {

class FabricProber {
public:
    // `on_news` runs after each answer.
    FabricProber(Loop& loop, const Settings& settings, FabricOptions options, Duration spread, Loop::Callback on_news);

    // Copies the answers so far into the ports, and has what is due asked.
    void update(Snapshot& snapshot);
    bool confirm_since(Time moment);

private:
    struct Running {
        FabricSchedule::Round round;
        FabricProgress progress;
        Time give_up_at{};
        std::optional<Child> child;
    };

    [[nodiscard]] size_t room() const;
    void start(const FabricSchedule::Round& round);
    void finish(const Running& running);
    void on_timer();
    void arm();

    Loop& loop_;
    FabricOptions options_;
    FabricSchedule schedule_;
    Loop::Callback on_news_;
    std::list<Running> running_;
    Timer timer_;
};

} // namespace ibready
