// This file replaces the fabric code in a build without libibumad and libibmad. No fabric rule can then pass.
#include "fabric/fabric.hpp"
#include "fabric/questions.hpp"
#include "fabric/walk.hpp"

namespace ib_ready {

constexpr std::string_view built_without = "cannot ask the fabric: this ib-ready was built without libibmad";

void ask_fabric(const Port& /*port*/, const FabricQuestions& /*questions*/, const FabricOptions& /*options*/,
                const std::function<void(const FabricFindings&)>& report) {
    FabricFindings found;
    found.obstacle = {Reason::unsupported, std::string(built_without)};
    report(found);
}

std::map<Peer, Result<Path>> find_paths(const Port& /*port*/, const std::set<Peer>& peers,
                                        const FabricOptions& /*options*/) {
    std::map<Peer, Result<Path>> paths;
    for (const Peer& peer : peers)
        paths[peer] = Fault{Reason::unsupported, std::string(built_without)};
    return paths;
}

void walk_fabric(const std::vector<Port>& ports, int /*most_hops*/, const FabricOptions& /*options*/,
                 const std::function<void(const Scan&)>& report) {
    for (const Port& port : ports)
        report({{}, {fault_about(port.name(), Reason::unsupported, std::string(built_without))}});
}

} // namespace ib_ready
