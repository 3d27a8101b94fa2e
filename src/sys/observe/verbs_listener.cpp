#include "sys/observe/verbs_listener.hpp"

#include "sys/process/wire_fields.hpp"
#include "sys/read/verbs.hpp"

#include <algorithm>
#include <cstdlib>
#include <poll.h>

namespace ibready {

// An event, or the reply to a list of devices.
struct ListenerMessage {
    std::optional<PortEvent> event;
    std::vector<std::string> open;
    bool is_reply = false;
};

IB_WIRE_FIELDS(PortEvent, device, port, link_lost)
IB_WIRE_FIELDS(ListenerMessage, event, open, is_reply)

namespace {

// Each takes two descriptors, of the usual 1024. Beyond it the caller polls.
constexpr size_t most_contexts = 256;
constexpr Duration reopen_delay = 1s;

// The child's side.
class Subscriptions {
public:
    explicit Subscriptions(const Channel& channel) : channel_(channel), tree_("", Tree::Reads::may_block) {}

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
            follow(wire::unpack<std::vector<std::string>>(*request));
        }
    }

private:
    struct Subscription {
        std::string device;
        VerbsContext context;
        Time retry_at{};
    };

    void tell(PortEvent event) const { channel_.send(wire::pack(ListenerMessage{std::move(event), {}})); }

    void forward_event(Subscription& subscription) const {
        ibv_async_event event{};
        const bool failed = ibv_get_async_event(subscription.context.get(), &event) != 0;
        if (failed && errno == EAGAIN)
            return;
        if (!failed)
            ibv_ack_async_event(&event);
        if (!failed && event.event_type != IBV_EVENT_DEVICE_FATAL) {
            tell({subscription.device, event.element.port_num, event.event_type == IBV_EVENT_PORT_ERR});
            return;
        }
        // The handle would now report an error for ever, and no further port event.
        tell({subscription.device, 0, true});
        subscription.context.reset();
        subscription.retry_at = now() + reopen_delay;
    }

    void follow(const std::vector<std::string>& devices) {
        const auto nodes = verbs_nodes(tree_);
        std::map<std::string, Subscription> kept;
        for (const std::string& device : devices) {
            if (!nodes.contains(device) || kept.size() == most_contexts)
                continue;
            Subscription& subscription = kept[nodes.at(device)] = std::move(by_node_[nodes.at(device)]);
            subscription.device = device;
        }
        by_node_ = std::move(kept);

        ListenerMessage reply{std::nullopt, {}, true};
        for (auto& [node, subscription] : by_node_) {
            if (!subscription.context && now() >= subscription.retry_at) {
                subscription.context = open_verbs(node);
                subscription.retry_at = now() + reopen_delay;
                if (subscription.context) {
                    fcntl(subscription.context->async_fd, F_SETFL, O_NONBLOCK);
                    reply.event = PortEvent{subscription.device};
                }
            }
            if (subscription.context)
                reply.open.push_back(subscription.device);
        }
        channel_.send(wire::pack(reply));
    }

    const Channel& channel_;
    Tree tree_;
    std::map<std::string, Subscription> by_node_;
};

void serve_events(const Channel& channel) {
    // Lets the handle of a removed device be closed.
    setenv("RDMAV_ALLOW_DISASSOC_DESTROY", "1", 1);
    Subscriptions(channel).serve();
}

} // namespace

void VerbsListener::listen_on(const std::vector<std::string>& devices) {
    wanted_ = devices;
    ask_again_ = asked_ != forever;
    if (ask_again_ || (!child_ && (devices.empty() || now() < restart_at_)))
        return;
    if (!child_)
        child_.emplace(loop_, serve_events, [this](const auto& message) { receive(message); });
    asked_ = now();
    wanted_.resize(std::min(wanted_.size(), most_contexts + 1));
    child_->send(wire::pack(wanted_));
}

bool VerbsListener::covers() const {
    const bool stuck = asked_ != forever && now() - asked_ > 200ms;
    return !stuck && !wanted_.empty() &&
           std::is_permutation(wanted_.begin(), wanted_.end(), open_.begin(), open_.end());
}

void VerbsListener::receive(const std::optional<std::string>& message) {
    if (!message) {
        child_.reset();
        open_.clear();
        asked_ = forever;
        restart_at_ = now() + reopen_delay;
        on_event_({});
        return;
    }
    auto [event, open, is_reply] = wire::unpack<ListenerMessage>(*message);
    if (is_reply) {
        // A device that is no longer covered needs the faster timer at once.
        if (open.size() < open_.size() && !event)
            event.emplace();
        open_ = std::move(open);
        asked_ = forever;
        if (ask_again_)
            listen_on(std::vector(wanted_));
    } else if (event && event->port == 0) {
        std::erase(open_, event->device);
    }
    if (event)
        on_event_(*event);
}

} // namespace ibready
