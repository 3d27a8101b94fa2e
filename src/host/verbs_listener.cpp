#include "host/verbs_listener.hpp"

#include "os/verbs.hpp"

#include <cstdlib>
#include <poll.h>

namespace ib_ready {

namespace {

// Maps each device name to its adapter.
using Devices = std::map<std::string, std::string>;

// Each context uses two of the usual 1024 descriptors. Devices beyond this limit are only polled.
constexpr size_t most_contexts = 256;
constexpr Duration reopen_delay = 1s;

// This class runs in the child process.
class Subscriptions {
public:
    explicit Subscriptions(const Channel& channel) : channel_(channel), tree_("", Tree::Blocking::allowed) {}

    void serve() {
        while (true) {
            std::vector<pollfd> descriptors{{channel_.descriptor(), POLLIN, 0}};
            for (const auto& [node, subscription] : by_node_)
                descriptors.push_back({subscription.context ? subscription.context->async_fd : -1, POLLIN, 0});
            if (poll(descriptors.data(), descriptors.size(), -1) < 0)
                continue;
            size_t index = 0;
            for (auto& [node, subscription] : by_node_)
                if (descriptors[++index].revents != 0)
                    forward_event(subscription);
            if (descriptors[0].revents == 0)
                continue;
            const auto request = channel_.receive();
            if (!request)
                return;
            follow(wire::unpack<Devices>(*request));
        }
    }

private:
    struct Subscription {
        std::string adapter;
        VerbsContext context;
        Time retry_at{};
    };

    void tell(const PortEvent& event) const { channel_.send(wire::pack(event)); }

    void forward_event(Subscription& subscription) {
        ibv_async_event event{};
        const bool failed = ibv_get_async_event(subscription.context.get(), &event) != 0;
        if (failed && errno == EAGAIN)
            return;
        if (!failed)
            ibv_ack_async_event(&event);
        if (!failed && event.event_type != IBV_EVENT_DEVICE_FATAL) {
            tell({subscription.adapter, event.element.port_num, event.event_type == IBV_EVENT_PORT_ERR});
            return;
        }
        // After a fatal error, the handle reports only errors and no more port events. So it is closed and opened
        // again.
        tell({subscription.adapter, 0, true});
        subscription.context.reset();
        subscription.retry_at = time_since_start() + reopen_delay;
    }

    void follow(const Devices& devices) {
        const auto nodes = verbs_nodes(tree_);
        std::map<std::string, Subscription> kept;
        for (const auto& [device, adapter] : devices) {
            if (!nodes.contains(device))
                continue;
            Subscription& subscription = kept[nodes.at(device)] = std::move(by_node_[nodes.at(device)]);
            subscription.adapter = adapter;
        }
        by_node_ = std::move(kept);

        bool has_opened = false;
        for (auto& [node, subscription] : by_node_) {
            if (subscription.context || time_since_start() < subscription.retry_at)
                continue;
            subscription.retry_at = time_since_start() + reopen_delay;
            if (!(subscription.context = open_verbs(node)))
                continue;
            fcntl(subscription.context->async_fd, F_SETFL, O_NONBLOCK);
            has_opened = true;
        }
        // A port may have changed between its read and now, so this empty event asks for a new look.
        if (has_opened)
            tell({});
    }

    const Channel& channel_;
    Tree tree_;
    std::map<std::string, Subscription> by_node_;
};

void serve_events(const Channel& channel) {
    // This variable allows closing the handle of a removed device.
    setenv("RDMAV_ALLOW_DISASSOC_DESTROY", "1", 1);
    Subscriptions(channel).serve();
}

} // namespace

void VerbsListener::follow(const Snapshot& snapshot) {
    // A new adapter is opened only after it has answered a query. Otherwise one more process could get stuck.
    const std::set<std::string> before = std::exchange(followed_, {});
    Devices devices;
    for (const Port& port : snapshot.ports)
        if (port.counted() && (port.reading.link.state || before.contains(port.adapter)) &&
            devices.size() < most_contexts)
            followed_.insert(devices[port.device] = port.adapter);
    if (!child_ && (devices.empty() || time_since_start() < restart_at_))
        return;
    if (!child_)
        child_.emplace(loop_, serve_events, [this](const auto& message) { receive(message); });
    child_->send(wire::pack(devices));
}

void VerbsListener::receive(const std::optional<std::string>& message) {
    if (message)
        return on_event_(wire::unpack<PortEvent>(*message));
    child_.reset();
    followed_.clear();
    restart_at_ = time_since_start() + reopen_delay;
}

} // namespace ib_ready
