// The reads that may block on an adapter. They run in a worker process.
#pragma once

#include "core/judge/needs.hpp"
#include "sys/base/tree.hpp"
#include "sys/read/rdma_netlink.hpp"

namespace ibready {

struct Job {
    enum class Kind { device, vpd, interface };

    Kind kind = Kind::device;
    // The adapter, PCI address or interface. No second job on it starts while one runs.
    std::string subject{};
    std::string device{};
    // Of the PCI function, for its VPD or its link.
    std::string function_folder{};
    std::vector<PortNeeds> ports{};
    bool use_netlink = true;
};

struct Answer {
    std::map<int, Reading> readings;
    // The device was renamed or removed.
    bool gone = false;
    Vpd vpd = Vpd::failed;
    Interface interface;
};

class Reader {
public:
    explicit Reader(const std::string& stand_in) : tree_(stand_in, Tree::Reads::may_block) {}

    Answer answer(const Job& job);

private:
    void read_link(const Job& job, int port, Reading& reading);
    Reading read_port(const Job& job, const PortNeeds& needs);

    Tree tree_;
    RdmaNetlink netlink_;
};

// What stands in for the answer of a worker that died.
Answer failed_answer(const Job& job);

} // namespace ibready
