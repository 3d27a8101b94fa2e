#include "core/settings/table.hpp"

#include "core/settings/values.hpp"
#include "core/text.hpp"

namespace ibready {
namespace {

std::string path_value(std::string_view text) {
    if (text.ends_with('/'))
        throw BadValue("the path of a file, not of a folder");
    return std::string(text);
}

} // namespace

const std::vector<Setting>& settings_table() {
    using enum SectionKind;
    using enum Setting::Shape;
    using Value = std::string_view;
    // clang-format off
    static const std::vector<Setting> table{
        {gate, "InfiniBand", "infiniband", single, "MODE", "auto",
         "auto: a host without it passes; required: it does not; off: always pass",
         [](Value v, Settings& s, Group&) {
             s.infiniband = static_cast<Expectation>(keyword_value(v, {"auto", "required", "off"}));
         }},
        {gate, "Timeout", "timeout", single, "SPAN", "180s",
         "Length of the whole wait; 0 looks once; infinity is allowed",
         [](Value v, Settings& s, Group&) { s.timeout = timespan_value(v); }},
        {gate, "Wait", "wait", boolean, "BOOL", "yes",
         "no: log the verdict and release the boot whatever it is",
         [](Value v, Settings& s, Group&) { s.wait = boolean_value(v); }},
        {gate, "Settle", "settle", single, "SPAN", "0",
         "End a wait only after being ready this long without a break",
         [](Value v, Settings& s, Group&) { s.settle = finite_timespan_value(v, 0s); }},
        {gate, "Ignore", "ignore", list, "SELECTORS", "",
         "Ports that never count",
         [](Value v, Settings& s, Group&) { s.ignore.push_back(parse_selector(v)); }},
        {gate, "Textfile", "textfile", single, "FILE", "",
         "Where to keep the Prometheus metrics",
         [](Value v, Settings& s, Group&) { s.textfile = path_value(v); }},
        {gate, "MKeyFile", "mkey-file", single, "FILE", "",
         "A root-only file that holds the M_Key; else m_key in ibdiag.conf is used",
         [](Value v, Settings& s, Group&) { s.mkey_file = path_value(v); }},
        {gate, "NodeNameMap", "node-name-map", single, "FILE", "/etc/rdma/ib-node-name-map",
         "Names for the nodes that --links lists",
         [](Value v, Settings& s, Group&) { s.node_name_map = path_value(v); }},

        {monitor, "Interval", "interval", single, "SPAN", "10s",
         "Time between the monitor's looks",
         [](Value v, Settings& s, Group&) { s.interval = finite_timespan_value(v, 10ms); }},
        {monitor, "Events", "events", boolean, "BOOL", "no",
         "Hold verbs handles, to see port changes at once",
         [](Value v, Settings& s, Group&) { s.events = boolean_value(v); }},

        {require, "Ports", "ports", list, "SELECTORS", "",
         "The group's ports: mlx5_0, mlx5_0:1, mlx5_*, pci:ADDRESS, guid:0x...",
         [](Value v, Settings&, Group& g) { g.ports.push_back(parse_selector(v)); }},
        {require, "MinPorts", "min-ports", single, "N|all", "1",
         "How many of them must be ready; all by default once ports are named",
         [](Value v, Settings&, Group& g) { g.min_ports = count_value(v); }},
        {require, "When", "when", single, "WHEN", "always",
         "always; boot: only in waits; check: only in the other modes",
         [](Value v, Settings&, Group& g) {
             g.when = static_cast<When>(keyword_value(v, {"always", "boot", "check"}));
         }},
        {require, "MinRate", "min-rate", single, "RATE", "",
         "Lowest link rate: 200, 200G, HDR",
         [](Value v, Settings&, Group& g) { g.min_mbps = rate_value(v); }},
        {require, "FullPCIe", "full-pcie", boolean, "BOOL", "no",
         "The PCIe link runs at the adapter's full width and speed",
         [](Value v, Settings&, Group& g) { g.full_pcie = boolean_value(v); }},
        {require, "MinMTU", "min-mtu", single, "BYTES", "",
         "Lowest active MTU of the port",
         [](Value v, Settings&, Group& g) { g.min_mtu = mtu_value(v); }},
        {require, "PKey", "pkey", list, "PKEYS", "",
         "Partitions the port must be in; as a full member if bit 15 is set",
         [](Value v, Settings&, Group& g) { g.pkeys.push_back(pkey_value(v)); }},
        {require, "Interface", "interface", list, "NAMES", "",
         "IPoIB interfaces that need carrier and an address: ib0, ib0:carrier, ib0:mtu=4092",
         [](Value v, Settings&, Group& g) { g.interfaces.push_back(interface_value(v)); }},
        {require, "LiveSM", "live-sm", boolean, "BOOL", "no",
         "A master subnet manager answers now",
         [](Value v, Settings&, Group& g) { g.live_sm = boolean_value(v); }},
        {require, "Reach", "reach", list, "PEERS", "",
         "LIDs or port GUIDs that must answer across the fabric",
         [](Value v, Settings&, Group& g) { g.reach.push_back(peer_value(v)); }},
        {require, "Neighbor", "neighbor", single, "NODE[PORT]", "",
         "What the cable must lead to: a glob on the description, or a GUID",
         [](Value v, Settings&, Group& g) { g.neighbor = neighbor_value(v); }},
    };
    // clang-format on
    return table;
}

const Setting* setting_with_key(std::string_view key) {
    for (const Setting& setting : settings_table())
        if (equal_ignoring_case(setting.key, key))
            return &setting;
    return nullptr;
}

const Setting* setting_with_flag(std::string_view flag) {
    for (const Setting& setting : settings_table())
        if (setting.flag == flag)
            return &setting;
    return nullptr;
}

std::string_view section_title(SectionKind kind) {
    if (kind == SectionKind::gate)
        return "Gate";
    return kind == SectionKind::monitor ? "Monitor" : "Require";
}

void apply_value(const Setting& setting, std::string_view value, Settings& settings, Group& group) {
    if (value.empty())
        return;
    if (setting.shape != Setting::Shape::list) {
        setting.apply(value, settings, group);
        return;
    }
    const std::vector<std::string> items = list_items(value);
    if (items.empty())
        throw BadValue("at least one item, or nothing at all to reset the list");
    for (const std::string& item : items)
        setting.apply(item, settings, group);
}

} // namespace ibready
