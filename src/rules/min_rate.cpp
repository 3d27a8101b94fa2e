#include "rules/min_rate.hpp"

#include "model/sysfs_values.hpp"

namespace ib_ready {

uint32_t rate_value(std::string_view text) {
    static const std::map<std::string, uint32_t> named{
        {"sdr", 10},  {"ddr", 20},     {"qdr", 40},  {"fdr10", 40},   {"fdr", 56},  {"edr", 100},
        {"hdr", 200}, {"hdr100", 100}, {"ndr", 400}, {"ndr200", 200}, {"xdr", 800},
    };
    const std::string word = lower(text);
    if (named.contains(word))
        return named.at(word) * 1000;
    const size_t end = std::min(word.find_first_not_of("0123456789."), word.size());
    const auto mbps = parse_thousandths(word.substr(0, end));
    const std::string unit(trim(std::string_view(word).substr(end)));
    if (!mbps || *mbps == 0 || !is_one_of(unit, {"", "g", "gb", "gbit", "gbps", "gb/s", "gb/sec", "gbit/s"}))
        throw BadValue("Gb/s such as 200, 200G or 200 Gb/s, or a name from SDR to XDR");
    return *mbps;
}

namespace {

class MinRate : public Rule {
public:
    explicit MinRate(std::string_view text) : mbps_(rate_value(text)) {}

    void read(PortSource& source, PortReading& reading) const override { reading.rate = read_rate(source); }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Result<Rate>& rate = port.reading.rate;
        if (!rate)
            return unknown_value(port, "rate", rate.fault);
        if (rate->mbps >= mbps_)
            return {};
        return fault_about(port.name(), Reason::slow_link,
                           format_text("runs at {} Gb/s ({}), below {} Gb/s", format_gbps(rate->mbps), rate->lanes,
                                       format_gbps(mbps_)));
    }

private:
    uint32_t mbps_;
};

class BestRate : public Rule {
public:
    void read(PortSource& source, PortReading& reading) const override { reading.rate = read_rate(source); }

    [[nodiscard]] Fault judge(const Port& port, const Snapshot& /*snapshot*/) const override {
        const Result<Rate>& rate = port.details.rate;
        if (!rate || rate->mbps == 0 || rate->mbps >= port.past.best_mbps)
            return {};
        const std::string best = format_gbps(port.past.best_mbps);
        return fault_about(port.name(), Reason::slow_link,
                           format_text("runs at {} Gb/s ({}), {}{} Gb/s", format_gbps(rate->mbps), rate->lanes,
                                       earlier_rate_words, best),
                           format_text("{}; the port ran at {} Gb/s before; to accept the lower rate, {}",
                                       reason_advice(Reason::slow_link), best, forget_advice));
    }
};

} // namespace

// The file reads like "200 Gb/sec (4X HDR)".
Result<Rate> read_rate(PortSource& source) {
    const std::string text = source.file("rate").value_or("");
    const auto mbps = parse_thousandths(text);
    const size_t open = text.find('(');
    if (!mbps)
        return {};
    return Rate{*mbps,
                open == std::string::npos || !text.ends_with(')') ? "" : text.substr(open + 1, text.size() - open - 2)};
}

extern const Setting min_rate_setting = {.key = "MinRate",
                                         .flag = "min-rate",
                                         .placeholder = "RATE",
                                         .help = "Minimum link rate, such as 200, 200G or HDR",
                                         .apply = add_rule<MinRate>,
                                         .check_default = "the best rate that the port has had",
                                         .make_default_rule = default_rule<BestRate>};

} // namespace ib_ready
