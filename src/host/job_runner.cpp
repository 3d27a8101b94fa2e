#include "host/job_runner.hpp"

#include "gate/timing.hpp"
#include "host/details.hpp"
#include "host/interfaces.hpp"
#include "host/live_port.hpp"
#include "host/netlink.hpp"
#include "model/sysfs_values.hpp"
#include "os/claims.hpp"

#include <sys/utsname.h>

namespace ib_ready {

namespace {

// Before Linux 5.4, a stuck RDMA netlink query holds a lock that blocks the queries to all other adapters.
bool netlink_queries_are_independent() {
    utsname system{};
    uname(&system);
    return strverscmp(system.release, "5.4") >= 0;
}

Vpd read_vpd(const Tree& tree, const std::string& function_folder) {
    constexpr size_t largest_vpd = 32768;
    const FileText vpd = tree.bytes(function_folder + "vpd", largest_vpd);
    if (vpd.error == EACCES || vpd.error == EPERM)
        return Vpd::denied;
    if (vpd.error == ENOENT) // the function has gone
        return Vpd::unread;
    const Vpd finding = judge_vpd(vpd.text);
    return vpd.error == 0 || finding == Vpd::management ? finding : Vpd::failed;
}

// Returns when the state was read.
Time read_link_files(const Tree& tree, const std::string& folder, PortReading& reading) {
    const auto value = [&](const std::string& name, auto parse) {
        const FileText file = tree.read(folder + name);
        const auto parsed = parse(file.text);
        if (!parsed && !reading.fault)
            reading.fault = {Reason::unreadable,
                             name + (file.error == 0 ? " holds no number" : ": " + error_text(file.error))};
        return parsed;
    };
    Link& link = reading.link;
    const auto sm_lid_before = parse_lid(tree.text(folder + "sm_lid"));
    link.state = value("state", parse_state);
    const Time state_read_at = time_since_start();
    link.sm_lid = value("sm_lid", parse_lid);
    link.phys_state = value("phys_state", parse_state);
    link.lid = value("lid", parse_lid);
    // The files are read one by one. If the SM LID has changed meanwhile, the state may have changed too.
    if (link.state == port_state::active && link.sm_lid != sm_lid_before)
        link.state = value("state", parse_state);
    return state_read_at;
}

class JobRunner {
public:
    JobRunner(const std::string& sysfs_root, const Settings& settings, const DetailRequest& request)
        : tree_(sysfs_root, Tree::Blocking::allowed), settings_(settings), request_(request),
          uses_netlink_(tree_.is_live() && request.dump.empty() && netlink_queries_are_independent()) {}

    Answer answer(const Job& job) {
        tree_.reopen();
        if (!request_.dump.empty())
            tree_.log_to(request_.dump + (job.key.first == Job::Kind::details ? dump::details_log : dump::verdict_log));
        Answer answer;
        if (job.key.first == Job::Kind::vpd)
            answer.gone = (answer.vpd = read_vpd(tree_, job.function_folder)) == Vpd::unread;
        if (job.key.first == Job::Kind::interface)
            answer.interface = read_interface(tree_, job.key.second);
        const Time started = time_since_start();
        std::map<int, Time> state_read_at;
        for (const PortJob& port : job.ports) {
            PortReading& reading = answer.readings[port.number];
            // The link is read first. If it is ACTIVE, the SM has already set the values that the rules read.
            if (job.key.first == Job::Kind::ports || !port.counted)
                state_read_at[port.number] = read_link(job, port.number, reading);
            LivePort source(tree_, job, port.number);
            if (job.key.first == Job::Kind::details) {
                read_for_default_rules(source, port, reading);
                read_details(tree_, source, job, port, request_, reading);
            } else if (reading.link.state) {
                read_for_rules(source, port, reading);
            }
        }
        const Time ended = time_since_start();
        for (auto& [port, reading] : answer.readings) {
            // A stall may end with a reset that takes the link down. So an ACTIVE state is read again after a slow
            // read.
            if (reading.link.state == port_state::active &&
                (ended - state_read_at.at(port) > slow_after || ended - started > stalled_after) &&
                parse_state(tree_.text(port_folder(job.target, port) + "state")) != port_state::active)
                read_link_files(tree_, port_folder(job.target, port), reading = {});
            answer.gone |= reading.fault && tree_.access_error(port_folder(job.target, port)) == ENOENT;
        }
        return answer;
    }

private:
    // Returns when the state was read.
    Time read_link(const Job& job, int port, PortReading& reading) {
        const auto link = uses_netlink_ ? netlink_.read_link(job.target, port) : std::nullopt;
        if (!link)
            return read_link_files(tree_, port_folder(job.target, port), reading);
        reading.link = *link;
        return time_since_start();
    }

    [[nodiscard]] std::vector<const Rule*> rules_of(const PortJob& port, bool defaults) const {
        std::vector<const Rule*> rules;
        for (const size_t group : port.groups)
            for (const auto& rule : settings_.groups.at(group).rules)
                if (rule->is_default == defaults)
                    rules.push_back(rule.get());
        return rules;
    }

    void read_for_default_rules(LivePort& source, const PortJob& port, PortReading& reading) const {
        for (const Rule* rule : rules_of(port, true)) {
            rule->read(source, reading);
            if (port.may_read_counters)
                source.read_counters("counters/", rule->counters(), reading);
        }
    }

    void read_for_rules(LivePort& source, const PortJob& port, PortReading& reading) const {
        const bool is_active = reading.link.state == port_state::active;
        std::vector<std::string> counters;
        if (is_active && settings_.settle > 0s)
            counters.assign(link_error_counters.begin(), link_error_counters.end());
        for (const Rule* rule : rules_of(port, false)) {
            if (is_active)
                rule->read(source, reading);
            // Counters are read in any state. A link loss is then recorded when it happens, and not when the link
            // returns.
            append(counters, rule->counters());
        }
        if (port.may_read_counters)
            source.read_counters("counters/", counters, reading);
        // On Omni-Path these two counters count the replays of a healthy link, and cannot be reset.
        for (const char* name : {"local_link_integrity_errors", "link_error_recovery"})
            if (port.omni_path && reading.counters.erase(name) > 0)
                reading.absent_counters.emplace_back(name);
    }

    Tree tree_;
    const Settings& settings_;
    const DetailRequest& request_;
    // This is false for --dump, which must record the files of sysfs.
    bool uses_netlink_;
    RdmaNetlink netlink_;
};

} // namespace

void serve_jobs(const Channel& channel, const std::string& sysfs_root, const Settings& settings,
                const DetailRequest& request) {
    const Claims claims;
    std::optional<JobRunner> runner;
    std::string claim;
    while (const auto message = channel.receive()) {
        const auto job = wire::unpack<Job>(*message);
        Answer answer;
        try {
            if (const std::string wanted = wire::pack(job.key) + sysfs_root; wanted != claim) {
                claims.release(std::exchange(claim, ""));
                claims.take_after_killed_holders(claim = wanted);
            }
            answer = (runner ? *runner : runner.emplace(sysfs_root, settings, request)).answer(job);
        } catch (const NoResources& error) {
            answer.failure = {Reason::no_resources, error.what()};
        }
        // The answer may be too large for the socket. The worker then ends, or the parent would blame the adapter.
        if (!channel.send(wire::pack(std::move(answer))))
            return;
    }
}

} // namespace ib_ready
