// A preload that makes healthy things slow.
//
// SLOW_MS=A,B,...  Opening the "state" of mlx5_N takes the Nth time, or else the last.
// HOLD_OPEN=FILE   Opening a path with ".prom" in it blocks while FILE exists, as on a file server that is away.
// HOLD_RENAME=FILE The same for renaming one.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void hold(const char* variable, const char* path) {
    const char* file = getenv(variable);
    while (file && strstr(path, ".prom") && access(file, F_OK) == 0)
        usleep(10000);
}

static void before_rename(const char* path) { hold("HOLD_RENAME", path); }

static void before_open(const char* path) {
    const char *times = getenv("SLOW_MS"), *device = strstr(path, "mlx5_"), *name = strrchr(path, '/');
    hold("HOLD_OPEN", path);
    if (!times || !device || !name || strcmp(name, "/state") != 0)
        return;
    for (int n = atoi(device + strlen("mlx5_")); n > 0 && strchr(times, ','); n--)
        times = strchr(times, ',') + 1;
    usleep(1000 * atoi(times));
}

#define WRAP(name, before, parameters, arguments)                     \
    int name parameters {                                             \
        before(path);                                                 \
        return ((__typeof__(&name))dlsym(RTLD_NEXT, #name))arguments; \
    }

#define WRAP_OPENS(bits)                                                                                              \
    WRAP(open##bits, before_open, (const char* path, int flags, int mode), (path, flags, mode))                       \
    WRAP(openat##bits, before_open, (int folder, const char* path, int flags, int mode), (folder, path, flags, mode)) \
    WRAP(__open##bits##_2, before_open, (const char* path, int flags), (path, flags))                                 \
    WRAP(__openat##bits##_2, before_open, (int folder, const char* path, int flags), (folder, path, flags))           \
    WRAP(mkostemp##bits, before_open, (char* path, int flags), (path, flags))                                         \
    WRAP(mkostemps##bits, before_open, (char* path, int suffix, int flags), (path, suffix, flags))

WRAP_OPENS()
WRAP_OPENS(64)
WRAP(rename, before_rename, (const char* old, const char* path), (old, path))
WRAP(renameat, before_rename, (int from, const char* old, int to, const char* path), (from, old, to, path))
