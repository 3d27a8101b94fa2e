// The reads that may block on an adapter. Most are commands to its firmware. They run in a worker process.
#include "host/netlink.hpp"
#include "host/workers.hpp"
#include "model/sysfs_values.hpp"
#include "os/verbs.hpp"
#include "rules/rule.hpp"

#include <net/if_arp.h>

namespace {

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

void read_link_files(const Tree& tree, const std::string& folder, Reading& reading) {
    const auto value = [&](const std::string& name, auto parse) {
        const FileText file = tree.read(folder + name);
        const auto parsed = parse(file.text);
        if (!parsed && !reading.fault)
            reading.fault = {Reason::unreadable,
                             "fails: " + name + (file.error == 0 ? " holds no number" : ": " + error_text(file.error))};
        return parsed;
    };
    Link& link = reading.link;
    const auto sm_lid_before = parse_lid(tree.text(folder + "sm_lid"));
    link.state = value("state", parse_state);
    link.sm_lid = value("sm_lid", parse_lid);
    link.phys_state = value("phys_state", parse_state);
    link.lid = value("lid", parse_lid);
    // The files are no snapshot. An SM LID that is the same before and after the state belongs to it.
    if (link.state == port_state::active && link.sm_lid != sm_lid_before)
        link.state = value("state", parse_state);
}

// Those of `names` that can be read.
Counters read_counters(const Tree& tree, const std::string& folder, const std::vector<std::string>& names) {
    Counters counters;
    for (const std::string& name : names)
        if (const auto value = tree.number(folder + name))
            counters[name] = *value;
    return counters;
}

Counters read_link_errors(const Tree& tree, const std::string& folder) {
    return read_counters(tree, folder + "counters/", {link_error_counters.begin(), link_error_counters.end()});
}

// The standard ones, and then the driver's own.
Counters read_all_counters(const Tree& tree, const std::string& folder) {
    Counters counters;
    for (const std::string& kind : {folder + "counters/", folder + "hw_counters/"})
        counters.merge(read_counters(tree, kind, tree.list(kind).names));
    // No counter, but how long the kernel caches them.
    counters.erase("lifespan");
    return counters;
}

// The interfaces that sit on a port, children included.
std::vector<Netdev> read_netdevs(const Tree& tree, const std::string& device, int port) {
    std::map<std::string, std::string> folders;
    std::set<std::string> indexes;
    const std::string own = device_folder(device) + "device/net/";
    for (const std::string& name : tree.list(own).names) {
        const std::string folder = own + name + "/";
        // Older kernels count ports in dev_id.
        const uint64_t index =
            std::max(tree.number(folder + "dev_port").value_or(0), tree.number(folder + "dev_id").value_or(0));
        if (index + 1 != static_cast<uint64_t>(port))
            continue;
        folders[name] = folder;
        indexes.insert(tree.text(folder + "ifindex"));
    }
    // A child may be a virtual device, which only names its parent.
    indexes.erase("");
    for (const std::string& name : indexes.empty() ? std::vector<std::string>() : tree.list("class/net").names)
        if (const std::string folder = "class/net/" + name + "/";
            tree.number(folder + "type") == uint64_t{ARPHRD_INFINIBAND} &&
            indexes.contains(tree.text(folder + "iflink")))
            folders[name] = folder;

    std::vector<Netdev> netdevs;
    for (const auto& [name, folder] : folders) {
        Netdev& netdev = netdevs.emplace_back();
        netdev.name = name;
        netdev.mtu = tree.number(folder + "mtu");
        if (const std::string mode = tree.text(folder + "mode"); !mode.empty())
            netdev.mode = mode;
    }
    return netdevs;
}

class LivePort : public PortSource {
public:
    LivePort(const Tree& tree, const Job& job, int number)
        : tree_(tree), job_(job), number_(number), folder_(port_folder(job.target, number)) {}

    Read<std::string> file(const std::string& name) override { return text(folder_, name); }

    Read<std::vector<std::string>> list(const std::string& name) override {
        const Listing listing = tree_.list(folder_ + name);
        return listing.error == 0 ? listing.names : Read<std::vector<std::string>>(fault(name, listing.error));
    }

    Read<std::string> pci_file(const std::string& name) override {
        return job_.function_folder.empty() ? Fault{Reason::unsupported, "the device is no PCI function"}
                                            : text(job_.function_folder, name);
    }

    std::vector<std::string> pci_ancestors() override { return tree_.ancestors(job_.function_folder); }

    Read<unsigned> active_mtu() override { return verbs().fault ? Read<unsigned>(verbs().fault) : verbs().active_mtu; }

    Read<std::string> verbs_node() override { return find_verbs_node(tree_, job_.target); }

    void read_counters(const std::string& folder, const std::vector<std::string>& names, Reading& reading) {
        for (const std::string& name : names) {
            const Read<std::string> found = file(folder + name);
            // Old kernels say "N/A (no PMA)".
            if (const auto value = parse_number(found.value_or("")))
                reading.counters.emplace(name, *value);
            else
                reading.counter_faults[name] = found ? Fault{Reason::unsupported, "it holds no number"} : found.fault;
        }
    }

    // Those that show without making any object.
    std::vector<std::string> job_obstacles() {
        const std::string name = fmt::format("{}:{} ", job_.target, number_);
        std::vector<std::string> found;
        if (const Fault node = verbs_node().fault; node.reason == Reason::no_verbs)
            found.push_back(name + node.detail);
        if (verbs().lacks_provider)
            found.push_back(name + std::string(no_provider));
        // Until the SM has set the table, it holds the firmware's default.
        if (parse_state(file("state").value_or("")) == port_state::active)
            if (const auto slot = find_pkey(tree_, job_.target, number_); slot && !slot->is_full_member())
                found.push_back(name + lack_of_membership(*slot));
        const auto gid = parse_gid(file("gids/0").value_or(""));
        if ((gid && gid->guid == 0) || parse_guid(text(device_folder(job_.target), "node_guid").value_or("")) == 0U)
            found.push_back(name + "has a GUID of all zeros; a VF needs one assigned by its host");
        // The kernel's own default since 5.16. Older hosts give 64 KiB, in which no MPI starts.
        constexpr uint64_t least_locked_memory = 8U << 20U;
        if (const uint64_t limit = locked_memory_limit(); tree_.is_live() && limit < least_locked_memory)
            found.push_back(fmt::format(
                "the locked-memory limit is {} KiB here (ulimit -l), too low for RDMA in a job that inherits it",
                limit / 1024));
        return found;
    }

private:
    const VerbsPort& verbs() {
        return verbs_ ? *verbs_ : verbs_.emplace(query_verbs_port(tree_, job_.target, number_));
    }

    static Fault fault(const std::string& name, int error) {
        return error == ENOENT ? Fault{Reason::unsupported, "sysfs gives no " + name}
                               : Fault{Reason::unreadable, error_text(error)};
    }

    Read<std::string> text(const std::string& folder, const std::string& name) {
        const auto [place, is_new] = files_.try_emplace(folder + name);
        const FileText& file = is_new ? place->second = tree_.read(place->first) : place->second;
        return file.error == 0 ? file.text : Read<std::string>(fault(name, file.error));
    }

    const Tree& tree_;
    const Job& job_;
    int number_;
    std::string folder_;
    std::map<std::string, FileText> files_;
    std::optional<VerbsPort> verbs_;
};

class Reader {
public:
    Reader(const std::string& sysfs_root, const Settings& settings, const Details& details)
        : tree_(sysfs_root, Tree::Reads::may_block), settings_(settings), details_(details) {}

    Answer answer(const Job& job, bool avoid_netlink) {
        tree_.reopen();
        Answer answer;
        if (job.key.first == Job::Kind::vpd)
            answer.gone = (answer.vpd = read_vpd(tree_, job.function_folder)) == Vpd::unread;
        if (job.key.first == Job::Kind::interface)
            answer.interface = read_interface(tree_, job.key.second);
        const Time started = now();
        for (const PortJob& port : job.ports) {
            Reading& reading = answer.readings[port.number];
            // First, so that all else is read from a port that the SM has finished with.
            if (job.key.first == Job::Kind::ports || !port.counted)
                read_link(job, port.number, avoid_netlink, reading);
            if (job.key.first == Job::Kind::details)
                read_details(job, port, reading);
            else if (reading.link.state)
                read_for_rules(job, port, reading);
        }
        // The reset that ends a stall takes the link down, so an ACTIVE from before it proves nothing.
        const bool slow = now() - started > 250ms;
        for (auto& [port, reading] : answer.readings) {
            if (slow && reading.link.state == port_state::active &&
                parse_state(tree_.text(port_folder(job.target, port) + "state")) != port_state::active) {
                read_link_files(tree_, port_folder(job.target, port), reading = {});
                answer.read_twice = true;
            }
            answer.gone |= reading.fault && tree_.access_error(port_folder(job.target, port)) == ENOENT;
        }
        return answer;
    }

private:
    void read_link(const Job& job, int port, bool avoid_netlink, Reading& reading) {
        if (const auto link = tree_.is_live() && !avoid_netlink ? netlink_.read_link(job.target, port) : std::nullopt)
            reading.link = *link;
        else
            read_link_files(tree_, port_folder(job.target, port), reading);
    }

    void read_for_rules(const Job& job, const PortJob& port, Reading& reading) {
        const bool is_active = reading.link.state == port_state::active;
        LivePort source(tree_, job, port.number);
        std::vector<std::string> counters;
        if (is_active && settings_.settle > 0s)
            counters.assign(link_error_counters.begin(), link_error_counters.end());
        for (const size_t group : port.groups) {
            for (const auto& rule : settings_.groups.at(group).rules) {
                if (is_active)
                    rule->read(source, reading);
                // In any state, so that a loss is dated when it happens, and not when the link returns.
                append(counters, rule->counters());
            }
        }
        if (port.may_read_counters)
            source.read_counters("counters/", counters, reading);
    }

    void read_details(const Job& job, const PortJob& port, Reading& reading) {
        const std::string folder = port_folder(job.target, port.number);
        LivePort source(tree_, job, port.number);
        if (details_.rate || details_.status)
            reading.rate = read_rate(source);
        if (details_.status) {
            reading.mtu = source.active_mtu();
            reading.pcie = read_pcie(source);
            reading.netdevs = read_netdevs(tree_, job.target, port.number);
        }
        if (details_.status && port.counted)
            reading.job_obstacles = source.job_obstacles();
        if (port.may_read_counters && details_.all_counters)
            reading.counters = read_all_counters(tree_, folder);
        else if (port.may_read_counters && details_.link_errors)
            reading.counters = read_link_errors(tree_, folder);
    }

    Tree tree_;
    const Settings& settings_;
    const Details& details_;
    RdmaNetlink netlink_;
};

} // namespace

void serve_jobs(const Channel& channel, const std::string& sysfs_root, const Settings& settings,
                const Details& details) {
    const Claims claims;
    std::optional<Reader> reader;
    std::string claim;
    while (const auto message = channel.receive()) {
        const auto [job, avoid_netlink] = wire::unpack<std::pair<Job, bool>>(*message);
        Answer answer;
        try {
            if (const std::string wanted = wire::pack(job.key) + sysfs_root; wanted != claim) {
                claims.release(std::exchange(claim, ""));
                claims.take_after_killed_holders(claim = wanted);
            }
            answer = (reader ? *reader : reader.emplace(sysfs_root, settings, details)).answer(job, avoid_netlink);
        } catch (const NoResources& error) {
            answer.failure = {Reason::no_resources, error.what()};
        }
        channel.send(wire::pack(std::move(answer)));
    }
}
