// The yardsticks for the gate: the least a program can do to send READY=1 when port 1 of the first adapter is ACTIVE.
//
//   listener            blocks on verbs events
//   listener --poll     looks once a second
#include <infiniband/verbs.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

static struct ibv_context* context;

static char is_active(void) {
    struct ibv_port_attr port;
    return ibv_query_port(context, 1, &port) == 0 && port.state == IBV_PORT_ACTIVE;
}

static void await_event(void) {
    struct ibv_async_event event;
    if (ibv_get_async_event(context, &event) == 0)
        ibv_ack_async_event(&event);
}

int main(int argc, char** argv) {
    struct ibv_device** devices = ibv_get_device_list(NULL);
    if (!devices || !devices[0] || !(context = ibv_open_device(devices[0])))
        return 1;
    while (argc == 1 && !is_active())
        await_event();
    while (argc > 1 && strcmp(argv[1], "--poll") == 0 && !is_active())
        sleep(1);
    return sd_notify(0, "READY=1") > 0 ? 0 : 1;
}
