// The message sizes that the loopback test measures.
#include "diag/probe_port.hpp"
#include "fabric/questions.hpp"
#include "model/sysfs_values.hpp"
#include "os/child.hpp"
#include "os/claims.hpp"
#include "os/queue_pair.hpp"

namespace ib_ready {

namespace {

constexpr auto sizes = std::to_array<size_t>({64, 4096, 65536, 1U << 20U});
// The default message size of ib_write_bw.
constexpr size_t size_across_switch = 65536;
constexpr unsigned min_mtu = 256;

// The time from a write to its acknowledgement, as the median of up to 101 samples. Duration is too coarse for this.
double round_trip_us(QueuePair& pair, size_t bytes, Duration span) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> samples;
    for (const Time end = time_since_start() + span;
         samples.size() < 3 || (samples.size() < 101 && time_since_start() < end);) {
        const Clock::time_point start = Clock::now();
        pair.write(pair, bytes);
        pair.await_completions();
        samples.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
    }
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

// Measures the throughput after a warm-up. The send queue is kept full, and the time is taken between two completions.
double gbps(QueuePair& from, const QueuePair& to, size_t bytes, Duration span) {
    // Fewer writes are queued if they are large, so that a slow port can empty the queue quickly at the end.
    const size_t max_posted = std::clamp<size_t>(sizes.back() / bytes, 2, QueuePair::depth);
    size_t posted = 0;
    const auto write_for = [&](Duration length) {
        const Time start = time_since_start();
        size_t ended = 0;
        while (ended == 0 || time_since_start() < start + length) {
            for (; posted < max_posted; ++posted)
                from.write(to, bytes);
            const unsigned count = from.await_completions();
            posted -= count;
            ended += count;
        }
        return 8e-9 * static_cast<double>(ended * bytes) / to_seconds(time_since_start() - start);
    };
    write_for(span / 4);
    const double result = write_for(span);
    while (posted > 0)
        posted -= from.await_completions();
    return result;
}

// Connects two ports of this host across the switch.
struct Connection {
    Connection(const Tree& tree, const Port& from, const Port& to, const Path& path, unsigned mtu)
        : near(tree, from, size_across_switch, path.pkey, [](std::string_view) {}), far(far_end(tree, to, path)) {
        near.connect(far, mtu, path.service_level);
        far.connect(near, mtu, path.service_level);
    }

    static QueuePair far_end(const Tree& tree, const Port& port, const Path& path) try {
        return {tree, port, size_across_switch, path.pkey, [](std::string_view) {}};
    } catch (const VerbsError& error) {
        throw VerbsError(error.reason, "cannot send to " + port.name() + ", which " + error.what());
    }

    QueuePair near;
    QueuePair far;
};

class Prober {
public:
    Prober(const ProbeRequest& request, const ProbeReport& report)
        : request_(request), port_(request.port), report_(report),
          tree_(request.fabric.sysfs_root, Tree::Blocking::allowed) {}

    void run(void (Prober::*part)(), const std::string& claim) {
        const Claims claims;
        claims.take_after_killed_holders(claim + " of " + port_.adapter);
        try {
            (this->*part)();
        } catch (const VerbsError& error) {
            // A job would run into the same limits and permissions as the caller, so they count as no-verbs.
            const bool is_callers_limit = error.reason == Reason::no_resources || error.reason == Reason::no_access;
            found_.fault = fault_about(port_.name(), is_callers_limit ? Reason::no_verbs : error.reason, error.what());
            if (parse_state(tree_.text(port_folder(port_.device, port_.number) + "state")) != port_state::active)
                found_.fault =
                    fault_about(port_.name(), Reason::no_link, "lost its link, or went away, during the probe");
        } catch (const NoResources& error) {
            found_.fault = {Reason::no_resources, error.what()};
        }
        report_(found_);
    }

    void loopback() {
        QueuePair pair(tree_, port_, sizes.back(), 0, [this](std::string_view step) { begin(step); });
        if (const Fault access_fault = find_verbs_node(tree_, port_.device).fault)
            found_.notes.push_back(access_fault.about(port_.name()).message());
        pair.connect(pair, pair.active_mtu(), 0);
        begin("message");
        pair.send(pair, sizes.back());
        begin("timing");
        for (const size_t bytes : sizes) {
            found_.sizes.push_back(
                {bytes, round_trip_us(pair, bytes, request_.span / 4), gbps(pair, pair, bytes, request_.span)});
            report_(found_);
        }
    }

    void paths() {
        std::set<Peer> peers = request_.peers;
        for (const Port& partner : request_.partners)
            peers.insert({true, *partner.guid});
        const std::map<Peer, Result<Path>> given = find_paths(port_, peers, request_.fabric);
        for (const Peer& peer : request_.peers) {
            if (const Result<Path>& path = given.at(peer))
                found_.paths.push_back({format_peer(peer), *path});
            else
                found_.notes.push_back(path.fault.about(port_.name()).message());
        }
        for (const Port& partner : request_.partners)
            if (const Result<Path>& path = given.at({true, *partner.guid}); path && path->mtu != 0)
                return send_across(partner, *path);
        if (!request_.partners.empty())
            found_.notes.push_back("nothing is sent across the switch, since " + port_.name() + " " +
                                   given.at({true, *request_.partners[0].guid}).fault.message());
    }

private:
    void begin(std::string_view step) {
        found_.steps.emplace_back(step);
        report_(found_);
    }

    // The largest packet size that arrives. A message no longer than the MTU travels as one packet of that size.
    unsigned working_mtu(const Port& partner, const Path& path) {
        Connection connection(tree_, port_, partner, path, path.mtu);
        unsigned working = 0;
        try {
            for (unsigned bytes = min_mtu; bytes <= path.mtu; working = bytes, bytes *= 2)
                connection.near.send(connection.far, bytes);
        } catch (const VerbsError& error) {
            found_.notes.push_back(format_text("with packets of {} bytes to {}, {} {}", std::max(min_mtu, 2 * working),
                                               partner.name(), port_.name(), error.what()));
        }
        return working;
    }

    void send_across(const Port& partner, const Path& path) {
        ProbedPath& found = found_.paths.emplace_back(ProbedPath{partner.name(), path});
        begin("switch");
        const unsigned working = *(found.working_mtu = working_mtu(partner, path));
        report_(found_);
        if (working == 0)
            throw VerbsError(Reason::no_traffic, "gets no message across the switch to " + partner.name());
        Connection connection(tree_, port_, partner, path, working);
        found.gbps = gbps(connection.near, connection.far, size_across_switch, request_.span);
        if (working < path.mtu)
            throw VerbsError(Reason::small_mtu,
                             format_text("gets only packets of {} bytes to {}, though the SA promises {}", working,
                                         partner.name(), path.mtu));
    }

    const ProbeRequest& request_;
    const Port& port_;
    const ProbeReport& report_;
    Tree tree_;
    Probe found_;
};

} // namespace

// Shares its claim with the test of Verbs=, which makes the same calls and so gets stuck in the same way.
void probe_loopback(const ProbeRequest& request, const ProbeReport& report) {
    Prober(request, report).run(&Prober::loopback, "verbs");
}

// Has a separate claim, since the stuck adapter may be the partner's.
void probe_paths(const ProbeRequest& request, const ProbeReport& report) {
    Prober(request, report).run(&Prober::paths, "paths");
}

} // namespace ib_ready
