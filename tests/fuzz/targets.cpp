// libFuzzer targets for each parser that the project wrote. FUZZ_TARGET chooses one.
#include "base/text.hpp"
#include "config/diag_files.hpp"
#include "config/ini.hpp"
#include "config/kernel_command_line.hpp"
#include "config/merge.hpp"
#include "config/options.hpp"
#include "diag/print_config.hpp"
#include "gate/assess.hpp"
#include "host/netlink.hpp"
#include "model/sysfs_values.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace ib_ready {

namespace {

void require(bool condition) {
    if (!condition)
        std::abort();
}

bool is_one_printable_line(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](char letter) { return letter >= ' ' && letter <= '~'; });
}

// The only way for a parser of users' text to fail.
void parse_or_refuse(const std::function<void()>& parse) {
    try {
        parse();
    } catch (const UsageError& error) {
        require(is_one_printable_line(error.what()));
    }
}

Snapshot one_port_host() {
    Snapshot snapshot;
    Port& port = snapshot.ports.emplace_back();
    port.device = "mlx5_0";
    port.number = 1;
    port.pci = "0000:1a:00.0";
    port.reading.link = {port_state::active, phys_state::link_up, 7, 1};
    port.fabric.neighbor_outcome = Fault{};
    port.fabric.neighbor = CableEnd{"leaf01", 1, 1, NodeType::switch_node, 1, {}, {}};
    snapshot.pending.push_back({"0000:3b:00.0", "0000:3b:00.0", {Reason::no_driver, "has no port"}});
    return snapshot;
}

std::string verdict_under(const std::vector<Section>& merged) {
    std::string line = assess(one_port_host(), make_settings(merged, {}, When::boot)).line();
    require(line.size() <= 200 && is_one_printable_line(line));
    return line;
}

void fuzz_settings(const std::string& input) {
    std::optional<std::vector<Section>> merged;
    parse_or_refuse([&] { merged = merge_sections(parse_settings_file(input, "file"), {}); });
    if (merged) {
        const std::string printed = config_text(with_defaults(*merged, {}));
        require(verdict_under(*merged) == verdict_under(merge_sections(parse_settings_file(printed, "file"), {})));
    }
    parse_or_refuse([&] { verdict_under(merge_sections(overriding_sections(parse_kernel_command_line(input)), {})); });
    parse_or_refuse([&] { parse_options(split(input, " ")); });
    parse_node_name_map(input, "map");
    parse_or_refuse([&] { parse_ibdiag_mkey(input, "conf"); });
}

void fuzz_timespan(const std::string& input) {
    if (const auto span = parse_timespan(input)) {
        const auto rounded = parse_timespan(format_timespan(*span));
        require(*span >= 0s && rounded && *rounded <= *span && *span - *rounded < 1min);
    }
}

void fuzz_selector(const std::string& input) {
    try {
        const Selector selector = parse_selector(input);
        // A plain name matches the device of that name, and no other.
        if (selector.kind == Selector::Kind::name && !selector.is_wildcard())
            require(selector.matches({selector.pattern, selector.port.value_or(1)}) &&
                    !selector.matches({selector.pattern + "0", selector.port.value_or(1)}));
    } catch (const BadValue& expected) {
        require(is_one_printable_line(expected.what()));
    }
}

void fuzz_sysfs(const std::string& input) {
    require(std::abs(parse_state(input).value_or(0)) <= 255);
    parse_lid(input);
    parse_thousandths(input);
    parse_gid(input);
    is_pci_address(input);
    if (const auto guid = parse_guid(input))
        require(parse_guid(format_guid(*guid)) == guid);
}

void fuzz_vpd(const std::string& input) {
    judge_vpd("\x82" + input);
    require(judge_vpd(input + "SMDL=SW_MNG" + input) == Vpd::management);
}

// libnl has checked the header's length before a reply gets this far.
void fuzz_netlink(const std::string& input) {
    nlmsghdr header{};
    header.nlmsg_len = static_cast<uint32_t>(sizeof header + input.size());
    std::vector<char> message(header.nlmsg_len);
    std::memcpy(message.data(), &header, sizeof header);
    std::copy(input.begin(), input.end(), message.begin() + sizeof header);
    require(parse_rdma_reply(reinterpret_cast<nlmsghdr*>(message.data())).device.size() <= input.size());
}

} // namespace

// NOLINTNEXTLINE(*-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const std::map<std::string, void (*)(const std::string&)> targets{
        {"settings", fuzz_settings}, {"timespan", fuzz_timespan}, {"selector", fuzz_selector},
        {"sysfs", fuzz_sysfs},       {"vpd", fuzz_vpd},           {"netlink", fuzz_netlink},
    };
    static const char* const name = std::getenv("FUZZ_TARGET");
    targets.at(name == nullptr ? "settings" : name)({data, data + size});
    return 0;
}

} // namespace ib_ready
