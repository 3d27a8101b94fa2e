#include "model/pkey_table.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

namespace {

uint16_t pkey_value(std::string_view text) {
    // Tools disagree on whether a bare 8012 is decimal, so the 0x is required.
    const uint64_t pkey = lower(text).starts_with("0x") ? parse_number(text).value_or(0) : 0;
    if (pkey > 0xFFFF || (pkey & 0x7FFFU) == 0)
        throw BadValue("partition keys in hexadecimal with 0x, such as 0x8012, and not 0x0000 or 0x8000");
    return static_cast<uint16_t>(pkey);
}

// If `wanted` has bit 15 set, only full membership matches. Otherwise limited membership matches too.
bool has_pkey(const std::vector<uint16_t>& table, uint16_t wanted) {
    return std::ranges::any_of(table, [&](uint16_t pkey) { return pkey == wanted || pkey == (wanted | 0x8000U); });
}

class PKey : public Rule {
public:
    explicit PKey(std::string_view text) : wanted_(pkey_value(text)) {}

    // An unreadable slot is skipped, since the key may come later.
    void read(PortSource& source, PortReading& reading) const override {
        if (reading.has_all_pkeys || (reading.pkeys && has_pkey(*reading.pkeys, wanted_)))
            return;
        std::vector<uint16_t>& table = reading.pkeys.emplace();
        const auto slots = source.list("pkeys");
        if (slots.fault.reason == Reason::unreadable)
            reading.pkeys.fault = slots.fault;
        const auto read_slot = [&](const std::string& slot) {
            return parse_number(source.file("pkeys/" + slot).value_or(""));
        };
        const auto is_wanted = [&](PkeySlot slot) { return has_pkey({slot.pkey}, wanted_); };
        const PkeyWalk walk =
            walk_pkeys(slots.value_or(std::vector<std::string>()), read_slot, UnreadableSlot::skip, is_wanted);
        for (const PkeySlot& slot : walk.used)
            table.push_back(slot.pkey);
        if (!walk.unreadable_slot.empty())
            reading.pkeys.fault = {Reason::unreadable, "slot " + walk.unreadable_slot + " cannot be read"};
        reading.has_all_pkeys = !has_pkey(table, wanted_);
    }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Result<std::vector<uint16_t>>& table = port.reading.pkeys;
        if (table && has_pkey(*table, wanted_))
            return {};
        if (!table || table.fault)
            return unknown_value(port, "partition table", table.fault);
        const bool limited = has_pkey(*table, wanted_ & 0x7FFFU);
        return fault_about(
            port.name(), Reason::no_pkey,
            format_text("is {} member of partition 0x{:04x}", limited ? "only a limited" : "not a", wanted_));
    }

private:
    uint16_t wanted_;
};

} // namespace

extern const Setting pkey_setting = {.key = "PKey",
                                     .flag = "pkey",
                                     .shape = Setting::Shape::list,
                                     .placeholder = "PKEYS",
                                     .help = "Partitions that the port must be in, such as 0x8012",
                                     .apply = add_rule<PKey>};

} // namespace ib_ready
