#include "sys/read/port_files.hpp"

#include "core/judge/rules.hpp"
#include "core/parse/sysfs_values.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace ibready {

void read_link_files(const Tree& tree, const std::string& folder, Reading& reading) {
    const auto value = [&](const std::string& name, auto parse) {
        const FileText file = tree.read(folder + name);
        const auto parsed = parse(file.text);
        if (!parsed && reading.link_error.empty())
            reading.link_error = name + (file.error == 0 ? " holds no number" : ": " + error_text(file.error));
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

void confirm_state(const Tree& tree, const std::string& folder, Reading& reading) {
    if (parse_state(tree.text(folder + "state")) == reading.link.state)
        return;
    reading = {};
    read_link_files(tree, folder, reading);
}

std::optional<Rate> read_rate(const Tree& tree, const std::string& folder) {
    return parse_rate(tree.text(folder + "rate"));
}

std::optional<std::vector<uint16_t>> read_pkeys(const Tree& tree, const std::string& folder,
                                                const std::vector<uint16_t>& wanted) {
    const Listing slots = tree.list(folder + "pkeys");
    bool whole = slots.error == 0 || slots.error == ENOENT;
    std::vector<uint16_t> table;
    for (const std::string& slot : slots.names) {
        const auto pkey = tree.number(folder + "pkeys/" += slot);
        whole &= pkey.has_value();
        if (pkey.value_or(0) != 0)
            table.push_back(static_cast<uint16_t>(*pkey));
        if (std::all_of(wanted.begin(), wanted.end(), [&](uint16_t one) { return has_pkey(table, one); }))
            return table;
    }
    return whole ? std::optional(table) : std::nullopt;
}

Counters read_counters(const Tree& tree, const std::string& folder, const std::vector<std::string>& names) {
    Counters counters;
    for (const std::string& name : names)
        if (const auto value = tree.number(folder + "counters/" += name))
            counters[name] = *value;
    return counters;
}

void read_pcie(const Tree& tree, const std::string& function_folder, Reading& reading) {
    if (function_folder.empty()) {
        reading.pcie_fault = {Reason::unsupported, "the device is no PCI function"};
        return;
    }
    const auto value = [&](const char* name, auto parse) {
        const FileText file = tree.read(function_folder + name);
        const auto number = static_cast<unsigned>(parse(file.text).value_or(0));
        if (file.error != 0 && file.error != ENOENT)
            reading.pcie_fault = {Reason::unreadable, error_text(file.error)};
        else if (number == 0 && !reading.pcie_fault)
            reading.pcie_fault = {Reason::unsupported, std::string("sysfs gives no ") + name};
        return number;
    };
    const PcieLink link{value("current_link_width", parse_number), value("max_link_width", parse_number),
                        value("current_link_speed", parse_pcie_speed), value("max_link_speed", parse_pcie_speed)};
    if (!reading.pcie_fault)
        reading.pcie = link;
}

std::vector<Netdev> read_netdevs(const Tree& tree, const std::string& device, int port) {
    const std::string all = device_folder(device) + "device/net/";
    std::vector<Netdev> netdevs;
    for (const std::string& name : tree.list(all).names) {
        const std::string folder = all + name + "/";
        // Older kernels count ports in dev_id.
        const uint64_t index =
            std::max(tree.number(folder + "dev_port").value_or(0), tree.number(folder + "dev_id").value_or(0));
        if (index + 1 != static_cast<uint64_t>(port))
            continue;
        Netdev& netdev = netdevs.emplace_back();
        netdev.name = name;
        netdev.mtu = tree.number(folder + "mtu");
        if (const std::string mode = tree.text(folder + "mode"); !mode.empty())
            netdev.mode = mode;
    }
    return netdevs;
}

} // namespace ibready
