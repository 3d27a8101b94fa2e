#include "model/sysfs_values.hpp"
#include "rules/min_mtu.hpp"
#include "rules/min_rate.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

Peer peer_value(std::string_view text) {
    constexpr uint64_t highest_unicast_lid = 0xBFFF;
    const std::string word = lower(text);
    const bool says_lid = word.starts_with("lid:");
    const bool says_guid = word.starts_with("guid:");
    const std::string value = says_lid || says_guid ? word.substr(word.find(':') + 1) : word;
    // Without a prefix, a value too long for a LID is a GUID.
    const bool is_guid = says_guid || (!says_lid && value.size() > std::string_view("0x0000").size());
    const uint64_t number = (is_guid ? parse_guid(value) : parse_number(value)).value_or(0);
    if (number == 0 || (!is_guid && number > highest_unicast_lid))
        throw BadValue("LIDs from 1 to 49151, or port GUIDs such as 0x0002c90300001234, each perhaps with :mtu=BYTES "
                       "and :rate=RATE");
    return {is_guid, number};
}

class Reach : public Rule {
public:
    explicit Reach(std::string_view text) {
        // Suffixes are taken from the end, since the peer may contain colons too.
        for (size_t colon = text.rfind(':');
             colon != std::string_view::npos && text.find('=', colon) != std::string_view::npos;
             colon = text.rfind(':')) {
            take_suffix(lower(text.substr(colon + 1)));
            text = text.substr(0, colon);
        }
        peer_ = peer_value(text);
        peer_.needs_path = !peer_.is_guid && (mtu_ != 0 || mbps_ != 0);
    }

    [[nodiscard]] FabricQuestions questions() const override { return {.peers = {peer_}}; }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const std::map<Peer, Fault>& outcomes = port.fabric.reach;
        const Fault fault = fabric_fault(port, outcomes.contains(peer_) ? outcomes.at(peer_) : std::optional<Fault>(),
                                         Reason::unreachable, format_peer(peer_));
        return fault || (mtu_ == 0 && mbps_ == 0) ? fault : judge_path(port, port.fabric.paths.at(peer_));
    }

private:
    void take_suffix(const std::string& suffix) {
        if (suffix.starts_with("mtu=") && mtu_ == 0)
            mtu_ = mtu_value(suffix.substr(4));
        else if (suffix.starts_with("rate=") && mbps_ == 0)
            mbps_ = rate_value(suffix.substr(5));
        else
            throw BadValue(":mtu=BYTES or :rate=RATE after the peer, each at most once");
    }

    [[nodiscard]] Fault judge_path(const Port& port, const Path& path) const {
        const std::string has_path = "has a path to " + format_peer(peer_) + " that";
        if (path.mbps != 0 && path.mbps < mbps_)
            return fault_about(
                port.name(), Reason::slow_link,
                format_text("{} runs at {} Gb/s, below {} Gb/s", has_path, format_gbps(path.mbps), format_gbps(mbps_)),
                "check each link on the way (ibtracert); an old subnet manager also gives too low a rate "
                "for a speed that it does not know");
        if (path.mtu != 0 && path.mtu < mtu_)
            return fault_about(port.name(), Reason::small_mtu,
                               format_text("{} has MTU {}, below {}", has_path, path.mtu, mtu_));
        if (path.mbps < mbps_ || path.mtu < mtu_)
            return fault_about(port.name(), Reason::unsupported,
                               has_path + " has a rate or an MTU that ib-ready does not know");
        return {};
    }

    Peer peer_;
    unsigned mtu_ = 0;
    uint32_t mbps_ = 0;
};

} // namespace

extern const Setting reach_setting = {
    .key = "Reach",
    .flag = "reach",
    .shape = Setting::Shape::list,
    .placeholder = "PEERS",
    .help = "Addresses (LIDs or GUIDs) of ports that must answer. Add :mtu=4096 or :rate=200 to check the path too",
    .apply = add_rule<Reach>,
    .beyond_sysfs = true};

} // namespace ib_ready
