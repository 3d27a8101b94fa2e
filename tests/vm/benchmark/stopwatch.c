// stopwatch DELAY_MS COMMAND...: starts a waiter, makes mlx5_0 ACTIVE after the delay, and prints
// the microseconds from then until the waiter's READY=1 arrives.
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int open_notify_socket(void) {
    const struct sockaddr_un address = {AF_UNIX, "/run/stopwatch"};
    const int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    unlink(address.sun_path);
    if (bind(fd, (const struct sockaddr*)&address, sizeof address) != 0)
        err(1, "bind");
    setenv("NOTIFY_SOCKET", address.sun_path, 1);
    return fd;
}

// Whether a message with READY=1 came.
static int receive_ready(int fd, int flags) {
    char message[4096];
    ssize_t size;
    while ((size = recv(fd, message, sizeof message - 1, flags)) >= 0) {
        message[size] = '\0';
        if (strstr(message, "READY=1"))
            return 1;
    }
    return 0;
}

int main(int argc, char** argv) {
    static const char activate[] = "set mlx5_0 1 4 5 7 1";
    if (argc < 3)
        errx(2, "usage: stopwatch DELAY_MS COMMAND...");
    const int notify = open_notify_socket();
    const int control = open("/sys/module/vhca/parameters/ctl", O_WRONLY | O_CLOEXEC);
    if (fork() == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execvp(argv[2], argv + 2);
        err(1, "%s", argv[2]);
    }
    // Or whatever the waiter does after READY=1 would delay the reading, on the guest's one CPU.
    if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 1}) != 0)
        err(1, "sched_setscheduler");
    alarm(60);
    usleep(1000 * strtoul(argv[1], NULL, 10));
    if (receive_ready(notify, MSG_DONTWAIT))
        errx(1, "READY=1 came before the port was ACTIVE");

    const long start = microseconds();
    if (write(control, activate, sizeof activate - 1) < 0)
        err(1, "vhca");
    if (!receive_ready(notify, 0))
        err(1, "recv");
    printf("%ld\n", microseconds() - start);
    wait(NULL);
    return 0;
}
