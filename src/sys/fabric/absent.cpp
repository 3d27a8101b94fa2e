// A build without libibumad and libibmad: no fabric rule can pass.
#include "sys/fabric/fabric.hpp"

namespace ibready {
namespace {

constexpr std::string_view built_without = "cannot ask the fabric: this ib-ready was built without libibmad";

} // namespace

void ask_fabric(const Port& /*port*/, const FabricQuestions& questions, const FabricOptions& /*options*/,
                const std::function<void(const FabricProgress&)>& report) {
    report({all_failed(questions, {Reason::unsupported, std::string(built_without)})});
}

void walk_fabric(const std::vector<Port>& ports, int /*most_hops*/, const FabricOptions& /*options*/,
                 const std::function<void(const Scan&)>& report) {
    for (const Port& port : ports)
        report({{}, {{Reason::unsupported, port.name() + " " + std::string(built_without)}}});
}

} // namespace ibready
