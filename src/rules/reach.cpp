// Reach=
#include "model/sysfs_values.hpp"
#include "rules/rule.hpp"

namespace {

Peer peer_value(std::string_view text) {
    constexpr uint64_t highest_unicast_lid = 0xBFFF;
    const std::string word = lower(text);
    const bool says_lid = word.starts_with("lid:");
    const bool says_guid = word.starts_with("guid:");
    const std::string value = says_lid || says_guid ? word.substr(word.find(':') + 1) : word;
    // A GUID's leading zeros tell it from a LID.
    const bool is_guid = says_guid || (!says_lid && value.size() > std::string_view("0x0000").size());
    const uint64_t number = (is_guid ? parse_guid(value) : parse_number(value)).value_or(0);
    if (number == 0 || (!is_guid && number > highest_unicast_lid))
        throw BadValue("LIDs from 1 to 49151, or port GUIDs such as 0x0002c90300001234");
    return {is_guid, number};
}

class Reach : public Rule {
public:
    explicit Reach(std::string_view text) : peer_(peer_value(text)) {}

    [[nodiscard]] FabricQuestions questions() const override { return {.peers = {peer_}}; }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const std::map<Peer, Fault>& outcomes = port.fabric.reach;
        return fabric_fault(port, outcomes.contains(peer_) ? outcomes.at(peer_) : std::optional<Fault>(),
                            Reason::unreachable, format_peer(peer_));
    }

private:
    Peer peer_;
};

} // namespace

extern const Setting reach_setting = {SectionKind::require,
                                      "Reach",
                                      "reach",
                                      Setting::Shape::list,
                                      "PEERS",
                                      "",
                                      "LIDs or port GUIDs that must answer across the fabric",
                                      add_rule<Reach>};
