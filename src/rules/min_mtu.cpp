#include "rules/min_mtu.hpp"

namespace ib_ready {

unsigned mtu_value(std::string_view text) {
    const bool kibibytes = lower(text).ends_with('k');
    const uint64_t number = parse_digits(text.substr(0, text.size() - (kibibytes ? 1 : 0))).value_or(0);
    for (unsigned mtu = 256; mtu <= 4096; mtu *= 2)
        if (number > 0 && number == (kibibytes ? mtu / 1024 : mtu))
            return mtu;
    throw BadValue("256, 512, 1024, 2048 or 4096 (for IPoIB, use Interface=NAME:mtu=N)");
}

namespace {

class MinMtu : public Rule {
public:
    explicit MinMtu(std::string_view text) : bytes_(mtu_value(text)) {}

    void read(PortSource& source, PortReading& reading) const override { reading.mtu = source.active_mtu(); }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Result<unsigned>& mtu = port.reading.mtu;
        if (!mtu)
            return unknown_value(port, "MTU", mtu.fault);
        if (*mtu >= bytes_)
            return {};
        return fault_about(port.name(), Reason::small_mtu, format_text("has MTU {}, below {}", *mtu, bytes_));
    }

private:
    unsigned bytes_;
};

} // namespace

extern const Setting min_mtu_setting = {.key = "MinMTU",
                                        .flag = "min-mtu",
                                        .placeholder = "BYTES",
                                        .help = "Minimum active MTU of the port",
                                        .apply = add_rule<MinMtu>,
                                        .beyond_sysfs = true};

} // namespace ib_ready
