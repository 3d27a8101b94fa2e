// When to look, in what order to read, and when the answers make a snapshot. Pure: events and the time go in,
// actions come out. docs/design.md has the states.
#pragma once

#include "gate/fabric_schedule.hpp"
#include "gate/reads.hpp"

#include <variant>

// What a mode shows beyond the verdict.
struct Details {
    bool rate = false;
    bool link_errors = false;
    bool all_counters = false;
    // Everything that --status shows, of every port.
    bool status = false;
    // For --dump: the folder in which the workers log their reads.
    std::string dump{};

    [[nodiscard]] bool any() const { return rate || link_errors || all_counters || status; }
};

// How a mode wants the host watched.
struct Plan {
    Details details{};
    // Look again on verbs, inotify and rtnetlink events. Without it no RDMA handle outlives a look.
    bool events = false;
    // The time between looks, and the same while verbs events cover every port.
    Duration period = forever;
    Duration period_with_events = forever;
    size_t most_workers = 1;
    FabricSchedule::Pace fabric{};
};

// The mode's reply to a snapshot. It holds until the next one.
struct Demand {
    Time look_at = forever;
    // A snapshot is due then, however little is known.
    Time snapshot_at = forever;
    FabricSchedule::Confirmation confirm{};
    // Of that look, for --debug.
    std::string_view cause = "the end of Settle=";
};

namespace event {
// The timer, with what the workers are doing.
struct Wake {
    std::set<Job::Key> asleep{};
    bool a_worker_is_starved = false;
};
struct Scanned {
    Snapshot inventory;
    std::vector<Port> seen;
};
struct Answered {
    Job::Key key;
    Answer answer;
};
struct FabricAnswered {
    uint64_t serial = 0;
    FabricFindings findings;
};
// From verbs. Port 0 stands for the whole device.
struct PortChanged {
    std::string adapter;
    int port = 0;
    bool link_lost = false;
};
IB_WIRE_FIELDS(PortChanged, adapter, port, link_lost)
// Verbs events come from these adapters from now on.
struct Listening {
    std::set<std::string> adapters;
};
// From inotify or rtnetlink.
struct HostChanged {};
} // namespace event

using Event = std::variant<event::Wake, event::Scanned, event::Answered, event::FabricAnswered, event::PortChanged,
                           event::Listening, event::HostChanged, Demand>;

struct Actions {
    // Take an inventory, and reply with Scanned.
    bool scan = false;
    // Reply to each with Answered.
    std::vector<Job> jobs;
    // Before Linux 5.4 a stuck netlink query holds a lock that every other one needs; sysfs has no such lock.
    bool avoid_netlink = false;
    // Reply to each with FabricAnswered.
    std::vector<FabricSchedule::Round> rounds;
    // Judge it, and reply with a Demand.
    std::optional<Snapshot> snapshot;
    // Send Wake then. Each step replaces this.
    Time wake_at = forever;
    // For --debug.
    std::vector<std::string> notes;
};

class LookCycle {
public:
    // A look moves down this list once each of its reads is answered or late. VPD comes first, since it
    // decides which ports count. When a late read answers or stalls, the look goes back to `reading_vpd`.
    enum class State { idle, scanning, reading_vpd, reading_ports, reading_details };

    LookCycle(const Settings& settings, const Plan& plan, Time now)
        : settings_(settings), plan_(plan), reads_(plan.most_workers), fabric_(settings, plan.fabric), now_(now),
          wake_at_(now) {}

    Actions step(Event event, Time now);

private:
    void on(const event::Wake& wake);
    void on(event::Scanned scanned);
    void on(event::Answered answered);
    void on(event::FabricAnswered answered);
    void on(const event::PortChanged& change);
    void on(event::Listening listening);
    void on(event::HostChanged);
    void on(const Demand& demand);

    void note_lost_time(const Event& event, Time now);
    void start_over();
    [[nodiscard]] Fault starvation() const;
    [[nodiscard]] Time snapshot_due() const;
    void look_at(Time when, std::string_view cause);
    void begin_look();
    void resume_look();
    void enter(State state);
    void advance();
    void end_look();
    [[nodiscard]] Read<const Reads::Result*> result(const Job::Key& key) const;
    void fill_in(Port& port) const;
    Snapshot snapshot();

    const Settings& settings_;
    Plan plan_;
    Reads reads_;
    FabricSchedule fabric_;
    Actions actions_;
    Time now_;
    Time wake_at_;
    // How far ib-ready is behind on processor time.
    Duration lost_time_{};

    State state_ = State::idle;
    Time look_began_{};
    Time next_look_{};
    std::string_view cause_ = "the start";
    Time snapshot_at_ = forever;

    Snapshot inventory_;
    std::vector<Port> seen_;
    // A look after this takes a new inventory.
    Time rescan_at_{};
    Time scanned_at_{};
    // Devices have come, gone or changed since the look began, so it is made again.
    bool overtaken_ = false;
    unsigned repeats_ = 0;
    std::set<std::string> listening_;
    // By port id.
    std::map<std::string, unsigned> drops_;
};

std::vector<Job> vpd_jobs(const Snapshot& inventory);
std::vector<Job> port_jobs(const Snapshot& inventory, const Settings& settings);
std::vector<Job> interface_jobs(const Snapshot& inventory, const Settings& settings);
std::vector<Job> detail_jobs(const Snapshot& inventory, const Details& details, const Reads& reads, Time now);
