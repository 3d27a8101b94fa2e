// The yardsticks for the gate: the least a program can do to send READY=1 when port 1 of the first
// adapter is ACTIVE. It blocks on verbs events or, given any argument, looks once a second.
#include <infiniband/verbs.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

int main(int argc, char** argv) {
    (void)argv;
    struct ibv_device** devices = ibv_get_device_list(NULL);
    struct ibv_context* context = devices && devices[0] ? ibv_open_device(devices[0]) : NULL;
    struct ibv_port_attr port;
    struct ibv_async_event event;

    while (context && ibv_query_port(context, 1, &port) == 0) {
        if (port.state == IBV_PORT_ACTIVE)
            return sd_notify(0, "READY=1") > 0 ? 0 : 1;
        if (argc > 1) {
            sleep(1);
        } else if (ibv_get_async_event(context, &event) == 0) {
            ibv_ack_async_event(&event);
        }
    }
    return 1;
}
