// Port events from libibverbs. A child holds the handles, since opening and closing one may block.
#pragma once

#include "sys/process/child.hpp"

namespace ibready {

struct PortEvent {
    std::string device;
    // 0 for the whole device.
    int port = 0;
    bool link_lost = false;
};

class VerbsListener {
public:
    // Also gets an event for a device that it has just begun to listen on: what came before is lost.
    using OnEvent = std::function<void(const PortEvent&)>;

    VerbsListener(Loop& loop, OnEvent on_event) : loop_(loop), on_event_(std::move(on_event)) {}

    // Opens what is new, and closes what is gone: some drivers cannot be removed while a handle is open.
    void listen_on(const std::vector<std::string>& devices);
    // Whether events come from all of them.
    [[nodiscard]] bool covers() const;

private:
    void receive(const std::optional<std::string>& message);

    Loop& loop_;
    OnEvent on_event_;
    std::optional<Child> child_;
    std::vector<std::string> wanted_;
    std::vector<std::string> open_;
    // When the request that has no reply yet was sent.
    Time asked_ = forever;
    bool ask_again_ = false;
    Time restart_at_{};
};

} // namespace ibready
