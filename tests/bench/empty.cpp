// The floor under --check: loading the same libraries, and one child process.
#include <sys/wait.h>
#include <unistd.h>

int main() {
    const pid_t child = fork();
    if (child == 0)
        _exit(0);
    return waitpid(child, nullptr, 0) == child ? 0 : 1;
}
