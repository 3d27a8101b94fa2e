// The yardsticks for the gate: the least a program can do to send READY=1 when port 1 of the first adapter is ACTIVE.
//
//   listener            blocks on verbs events
//   listener --relay    the same, but as in ib-ready one child has the events and another makes the query
//   listener --poll     looks once a second
#include <infiniband/verbs.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

static struct ibv_context* context;

static char is_active(void) {
    struct ibv_port_attr port;
    return ibv_query_port(context, 1, &port) == 0 && port.state == IBV_PORT_ACTIVE;
}

static char await_event(void) {
    struct ibv_async_event event;
    if (ibv_get_async_event(context, &event) == 0)
        ibv_ack_async_event(&event);
    return 1;
}

// Returns the socket to a child that sends what `work` returns: on each request, or else again and again.
static int in_child(char (*work)(void), int on_request) {
    int ends[2];
    char byte = 0;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) < 0)
        _exit(1);
    if (fork() != 0)
        return ends[0];
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    while ((!on_request || read(ends[1], &byte, 1) == 1) && (byte = work(), write(ends[1], &byte, 1) == 1)) {
    }
    _exit(0);
}

static void relay(void) {
    const int events = in_child(await_event, 0), worker = in_child(is_active, 1);
    char active = 0;
    while (write(worker, "", 1) == 1 && read(worker, &active, 1) == 1 && !active && read(events, &active, 1) == 1) {
    }
}

int main(int argc, char** argv) {
    struct ibv_device** devices = ibv_get_device_list(NULL);
    if (!devices || !devices[0] || !(context = ibv_open_device(devices[0])))
        return 1;
    if (argc > 1 && strcmp(argv[1], "--relay") == 0)
        relay();
    while (argc == 1 && !is_active())
        await_event();
    while (argc > 1 && strcmp(argv[1], "--poll") == 0 && !is_active())
        sleep(1);
    return sd_notify(0, "READY=1") > 0 ? 0 : 1;
}
