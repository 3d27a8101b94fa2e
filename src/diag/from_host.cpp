#include "diag/from_host.hpp"

#include "config/ini.hpp"
#include "config/merge.hpp"
#include "diag/listing.hpp"
#include "diag/pin_warnings.hpp"
#include "gate/timing.hpp"
#include "model/sysfs_values.hpp"
#include "report/remarks.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

// A glob that matches `text`. Firmware may report any bytes, so those that a settings file cannot hold become '?'.
static std::string literal_glob(const std::string& text) {
    std::string glob = glob_escape(text);
    std::ranges::replace_if(
        glob,
        [](char letter) {
            return letter < ' ' || letter > '~' || std::string_view("\"'#;").find(letter) != std::string_view::npos;
        },
        '?');
    return glob;
}

static std::string port_selector(const Port& port, const Snapshot& snapshot) {
    if (port.pci.empty())
        return printable(port.name());
    const auto shares_function = [&](const Port& other) {
        return other.device == port.device && other.number != port.number;
    };
    const bool several = std::ranges::any_of(snapshot.ports, shares_function);
    return "pci:" + port.pci + (several ? format_text(":{}", port.number) : "");
}

// `scope` says which hosts the file is for.
static std::string preamble(const Snapshot& snapshot, const HostIdentity& host, const std::string& scope) {
    std::string text = format_text("# This file applies to {}.\n# It pins the InfiniBand ports of {}. Save it as "
                                   "/etc/ib-ready.conf.d/NAME.conf.\n",
                                   scope, printable(host.short_name));
    for (const Port& port : snapshot.ports)
        if (const Fault fault = link_fault(port); port.counted() && fault)
            text += format_text("# Left out: {}\n", printable(fault.message()));
    std::set<std::string> shown;
    for (const std::vector<Remark>& remarks : port_remarks(snapshot))
        for (const Remark& remark : remarks)
            if (shown.insert(remark.message()).second)
                text += format_text("# Check before pinning: {}\n", printable(remark.message()));
    for (const Port& port : snapshot.ports)
        if (const Fault fault = port.fabric.verbs_outcome.value_or(Fault{}))
            text += format_text("# Without Verbs=yes: {}\n", printable(fault.message()));
    for (const Port& port : snapshot.ports)
        if (const Fault fault = port.details.pcie.fault; port.is_up() && fault.reason == Reason::unreadable)
            text +=
                format_text("# Without MinPCIe=: {}\n", printable(unknown_value(port, "PCIe link", fault).message()));
    for (const PendingAdapter& adapter : snapshot.pending)
        text += format_text("# Left out: {}\n", printable(adapter.fault.message()));
    return text;
}

static std::string slug(const std::string& text) {
    std::string name = lower(text.substr(0, 40));
    std::ranges::replace_if(
        name, [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); }, '-');
    return name;
}

static uint32_t mbps_of(const Port& port) { return port.details.rate ? port.details.rate->mbps : 0; }

static PcieLanes pcie_of(const Port& port) { return port.details.pcie ? port.details.pcie->slowest : PcieLanes{}; }

static bool can_pin(const Port& port) { return port.counted() && !link_fault(port); }

static bool has_verbs(const Port& port) { return port.fabric.verbs_outcome && !*port.fabric.verbs_outcome; }

// Returns the oldest version of each family, or "" if a port does not report its version.
static std::string oldest_firmware(const std::vector<Port>& ports) {
    std::map<Version, std::string> versions;
    for (const Port& port : ports) {
        const auto version = parse_version(port.details.firmware.value_or(""));
        if (!version)
            return "";
        versions.emplace(*version, *port.details.firmware);
    }
    std::set<uint64_t> families;
    std::vector<std::string> oldest;
    for (const auto& [version, text] : versions)
        if (families.insert(version.front()).second)
            oldest.push_back(text);
    return join(oldest, " ");
}

// The rules that all of `ports` meet now, followed by the rule flags. A flag replaces the rule of the same key.
static std::string rule_lines(const std::vector<Port>& ports, const Options& options) {
    std::string text;
    if (options.cabling || !options.sets("MinPorts"))
        text += format_text("MinPorts={}\n", ports.size());
    if (const uint32_t mbps = mbps_of(std::ranges::min(ports, {}, mbps_of)); mbps > 0 && !options.sets("MinRate"))
        text += format_text("MinRate={}\n", format_gbps(mbps));
    const auto bandwidth = [](const Port& port) { return pcie_of(port).bandwidth(); };
    if (const std::string pcie = pcie_of(std::ranges::min(ports, {}, bandwidth)).name();
        !pcie.empty() && !options.sets("MinPCIe"))
        text += "MinPCIe=" + pcie + "\n";
    // This rule is printed as a comment, because firmware versions often differ across a cluster.
    if (const std::string firmware = oldest_firmware(ports); !firmware.empty() && !options.sets("MinFirmware"))
        text += "#MinFirmware=" + firmware + "\n";
    if (std::ranges::all_of(ports, has_verbs) && !options.sets("Verbs"))
        text += "Verbs=yes\n";
    const std::vector<Section> flags = merge_sections(overriding_sections(options.assignments), {});
    for (const Assignment& flag : flags.at(static_cast<size_t>(SectionKind::require)).assignments)
        if (const std::string_view key = flag.setting->key;
            key != "Ports" && !(options.cabling && is_one_of(key, {"MinPorts", "Neighbor"})))
            text += format_text("{}={}\n", key, quote_value(flag.value));
    return text;
}

// Makes one group for each port, which requires its present neighbor. The groups apply only to this host.
static std::string pinned_cabling(const Snapshot& snapshot, const HostIdentity& host, const Options& options) {
    std::string text = preamble(snapshot, host, printable(host.short_name) + " alone");
    for (const Port& port : snapshot.ports) {
        const auto& neighbor = port.fabric.neighbor;
        if (!can_pin(port) || !neighbor)
            continue;
        // The neighbor is identified by GUID, because all unmanaged switches have the same description.
        text += format_text("\n[Require cable-{}]\nHost={}\nPorts={}\n{}# {}[{}]\nNeighbor={}[{}]\n", slug(port.name()),
                            literal_glob(host.short_name), port_selector(port, snapshot), rule_lines({port}, options),
                            printable(neighbor->description.value_or("")), neighbor->port,
                            format_guid(neighbor->node_guid), neighbor->port);
    }
    return text;
}

// Whether different models share this product name. That is the case for hypervisors, clouds, and boards whose maker
// set no name.
static bool is_placeholder(const std::string& product) {
    std::string letters = slug(product);
    std::erase(letters, '-');
    const auto has = [&](const char* part) { return letters.find(part) != std::string::npos; };
    return std::ranges::any_of(std::array{"tobefilled", "default", "productname", "virt", "vmware", "kvm", "qemu",
                                          "standardpc", "hypervisor", "openstack", "cloud", "computeengine"},
                               has) ||
           is_one_of(letters, {"",           "notspecified", "notapplicable", "notavailable",
                               "na",         "none",         "null",          "unknown",
                               "undefined",  "invalid",      "empty",         "oem",
                               "systemname", "superserver",  "allseries",     "type1productconfigid",
                               "0123456789", "123456789",    "1234567890",    "hvmdomu",
                               "bochs",      "bhyve",        "ahv",           "rhel",
                               "cvm",        "droplet"});
}

// Ports share a group only if they have the same rate and PCIe link, so that the rules require each port's present
// speed.
static std::string group_name(const Port& port) {
    const std::string pcie = lower(pcie_of(port).name());
    return "ports" + (mbps_of(port) == 0 ? "" : "-" + format_gbps(mbps_of(port)) + "g") +
           (pcie.empty() ? "" : "-" + pcie);
}

std::string pinned_ports(const Snapshot& snapshot, const HostIdentity& host, const Options& options) {
    // The fastest group comes first. With --min-ports there is only one group, because the flag counts all ports
    // together.
    std::map<std::pair<uint32_t, std::string>, std::vector<Port>, std::greater<>> groups;
    for (const Port& port : snapshot.ports)
        if (can_pin(port))
            groups[options.sets("MinPorts") ? std::pair(0U, std::string("ports"))
                                            : std::pair(mbps_of(port), group_name(port))]
                .push_back(port);

    const bool by_name = is_placeholder(host.product);
    const std::string limit =
        by_name ? "Host=" + literal_glob(host.short_name) : "Product=" + literal_glob(host.product);
    std::string text = preamble(
        snapshot, host,
        by_name ? printable(host.short_name) +
                      " alone, whose product name tells no model.\n# Widen each Host= to the hosts that are like it"
                : "every host of product " + printable(host.product) +
                      ", login nodes too.\n# To narrow that, add Host= to each section");
    for (const auto& [key, ports] : groups) {
        text += format_text("\n[Require {}]\n{}\n", key.second, limit);
        for (const Port& port : ports)
            text += "Ports=" + port_selector(port, snapshot) + "\n";
        text += rule_lines(ports, options);
    }
    return text;
}

// Verbs= is tested in a separate look, since a port that fails the test can still be pinned.
static void add_verbs_outcomes(Session& session, const Settings& given, Snapshot& snapshot) {
    Settings settings = without_rules(given);
    apply_value(*setting_with_key("Verbs"), "yes", settings, settings.groups.emplace_back());
    const CheckResult look = look_at_every_port(session, settings, {}, time_since_start() + check_limit);
    for (Port& port : snapshot.ports)
        for (const Port& tested : look.snapshot.ports)
            if (can_pin(port) && tested.counted() && tested.id() == port.id())
                port.fabric.verbs_outcome = look.assessment.fault_of(tested);
}

int run_from_host(Session& session) {
    Settings settings = without_rules(session.load_settings());
    if (session.options.cabling)
        apply_value(*setting_with_key("Neighbor"), "*", settings, settings.groups.emplace_back());
    CheckResult look = look_at_every_port(session, settings, {.rate = true, .card = true}, check_limit);

    // Ports that --ports leaves out are treated as ignored.
    std::vector<Port>& ports = look.snapshot.ports;
    const Group chosen = listed_group(session.options, settings);
    for (Port& port : ports)
        port.role = port.counted() && !chosen.contains(port) ? Role::ignored : port.role;
    for (const Port& port : ports) {
        // Fail if a port may be working but cannot be read: a drop-in without that port would pass hosts that lack it.
        Fault fault = look.assessment.fault_of(port);
        if (can_pin(port) && port.details.fault)
            fault = failed_query(port.name(), "a query of its details", port.details.fault);
        if (port.counted() && fault &&
            (can_pin(port) || fault.reason == Reason::stalled || cannot_tell(fault.reason))) {
            session.warn("cannot pin this host: " + std::string(reason_code(fault.reason)) + ": " + fault.message());
            return status_for(fault.reason);
        }
    }
    if (std::ranges::none_of(ports, can_pin)) {
        session.warn("this host has no ready port to pin: " + look.assessment.line());
        return exit_status::not_ready;
    }
    for (const std::string& warning : pin_warnings(look.snapshot, chosen))
        session.warn(warning);
    if (session.tree.is_live())
        add_verbs_outcomes(session, settings, look.snapshot);
    if (session.host.is_unnamed() && (session.options.cabling || is_placeholder(session.host.product)))
        session.warn("this host has no name yet, so the Host= of this drop-in will not match once it has one");
    const auto pinned = session.options.cabling ? pinned_cabling : pinned_ports;
    return session.print(pinned(look.snapshot, session.host, session.options));
}

} // namespace ib_ready
