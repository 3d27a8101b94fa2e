#include "sys/read/reader.hpp"

#include "core/parse/vpd.hpp"
#include "sys/base/loop.hpp"
#include "sys/read/interfaces.hpp"
#include "sys/read/port_files.hpp"
#include "sys/read/verbs.hpp"

namespace ibready {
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

} // namespace

void Reader::read_link(const Job& job, int port, Reading& reading) {
    const auto link = tree_.is_live() && job.use_netlink ? netlink_.read_link(job.device, port) : std::nullopt;
    if (link)
        reading.link = *link;
    else
        read_link_files(tree_, port_folder(job.device, port), reading);
}

Reading Reader::read_port(const Job& job, const PortNeeds& needs) {
    const std::string folder = port_folder(job.device, needs.number);
    Reading reading;
    // First, so that all else is read from a port that the SM has finished with.
    read_link(job, needs.number, reading);
    if (reading.link.state != port_state::active && !needs.even_if_down)
        return reading;

    if (needs.rate)
        reading.rate = read_rate(tree_, folder);
    if (needs.mtu) {
        const VerbsPort verbs = query_verbs_port(tree_, job.device, needs.number);
        reading.mtu_fault = verbs.fault;
        if (!verbs.fault)
            reading.mtu = verbs.active_mtu;
    }
    if (needs.pcie)
        read_pcie(tree_, job.function_folder, reading);
    if (!needs.pkeys.empty())
        reading.pkeys = read_pkeys(tree_, folder, needs.pkeys);
    if (needs.all_counters || needs.link_errors)
        reading.counters = read_counters(
            tree_, folder, needs.all_counters ? tree_.list(folder + "counters").names : link_error_counters());
    if (needs.netdevs)
        reading.netdevs = read_netdevs(tree_, job.device, needs.number);
    return reading;
}

Answer Reader::answer(const Job& job) {
    tree_.reopen();
    Answer answer;
    if (job.kind == Job::Kind::vpd)
        answer.vpd = read_vpd(tree_, job.function_folder);
    if (job.kind == Job::Kind::interface)
        answer.interface = read_interface(tree_, job.subject);
    const Time started = now();
    for (const PortNeeds& needs : job.ports)
        answer.readings[needs.number] = read_port(job, needs);
    // The reset that ends a stall takes the link down, so an ACTIVE from before it proves nothing.
    const bool slow = now() - started > 250ms;
    for (auto& [port, reading] : answer.readings) {
        if (slow && reading.link.state == port_state::active)
            confirm_state(tree_, port_folder(job.device, port), reading);
        answer.gone |= !reading.link_error.empty() && tree_.access_error(port_folder(job.device, port)) == ENOENT;
    }
    return answer;
}

Answer failed_answer(const Job& job) {
    const std::string why = "the process that reads it died or could not start";
    Answer answer;
    answer.vpd = Vpd::unread;
    for (const PortNeeds& needs : job.ports)
        answer.readings[needs.number].link_error = why;
    answer.interface.fault = {Reason::unreadable, "reading interface " + job.subject + " fails: " + why};
    return answer;
}

} // namespace ibready
