// Tangled from the chapter harness; edit that.
#include "harness/host.h"
#include "harness/team.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// What follows `key` on the first line that starts with it, or NULL.
static const char *lookup(const char *path, const char *key)
{
    static char line[256];
    FILE *file = fopen(path, "r");
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    if (file)
        fclose(file);
    line[strcspn(line, "\n")] = '\0';
    const char *rest = line + strlen(key);
    return found ? rest + strspn(rest, " \t:") : NULL;
}

const char *host_name(void)
{
    const char *name = lookup("/proc/cpuinfo", "model name");
    return name ? name : "unknown CPU";
}

const char *host_compiler(void)
{
#ifdef __clang__
    return __VERSION__ " " BUILD_FLAGS;
#else
    return "gcc " __VERSION__ " " BUILD_FLAGS;
#endif
}

double host_held_bytes(void)
{
    const char *text = lookup("/proc/self/status", "VmRSS");
    return text ? 1024 * strtod(text, NULL) : 0;
}

double host_free_bytes(void)
{
    double all = (double)sysconf(_SC_PHYS_PAGES) * getpagesize();
    const char *text = lookup("/proc/meminfo", "MemAvailable");
    double bytes = text ? 1024 * strtod(text, NULL) : all;
    text = lookup("/sys/fs/cgroup/memory.max", "");
    double limit = text ? strtod(text, NULL) : 0;
    return fmin(limit > 0 ? fmin(bytes, limit) : bytes, host_unmapped_bytes());
}

static double left_under(int resource, const char *key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    const char *used = lookup("/proc/self/status", key);
    return (double)limit.rlim_cur - (used ? 1024 * strtod(used, NULL) : 0);
}

double host_unmapped_bytes(void)
{
    return fmin(left_under(RLIMIT_AS, "VmSize"),
                left_under(RLIMIT_DATA, "VmData"));
}

size_t host_cache_bytes(void)
{
    long bytes = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
    bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    return bytes > 0 ? bytes : 32L << 20; // a guess, if the system does not say
}

void host_evict(void)
{
    static char *buffer;
    static size_t bytes;
    if (!buffer) {
        bytes = smaller(2 * host_cache_bytes(), (size_t)1 << 30);
        bytes = (bytes > 64L << 20 ? bytes : 64L << 20) / team_here();
        buffer = memset(allocate(bytes, 1), 1, bytes);
    }
#pragma omp parallel for
    for (size_t i = 0; i < bytes; i += 64)
        (void)((volatile char *)buffer)[i];
}

void host_wait_until_idle(void)
{
    for (int naps = 0; naps < 50; naps++) {
        clock_t before = clock();
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
        if (clock() - before < CLOCKS_PER_SEC / 1000)
            return;
    }
}
