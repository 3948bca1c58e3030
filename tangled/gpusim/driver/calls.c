// Tangled from the chapter sim-driver; edit that.
#include "gpusim/checks/host.h"
#include "gpusim/driver/driver.h"
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int holds, depth;
static _Thread_local const char *outermost;
static _Thread_local const struct trace *origin;

void lock_driver(void)
{
    if (holds++ == 0)
        pthread_mutex_lock(&lock);
}

void unlock_driver(void)
{
    if (--holds == 0)
        pthread_mutex_unlock(&lock);
}

void let_others_call(void)
{
    pthread_mutex_unlock(&lock);
    usleep(100);
    pthread_mutex_lock(&lock);
    hide_pages(driver.host, false);
}

int begin_call(const char *name)
{
    void (*find_line)(void) = holds ? NULL : driver.find_line;
    if (find_line) // before the lock, for which Python may be waiting
        find_line();
    lock_driver();
    if (depth++ == 0)
        outermost = name, hide_pages(driver.host, false);
    return 0;
}

void end_call(UNUSED const int *call)
{
    if (--depth == 0)
        origin = NULL, script_line = 0, attend(), hide_pages(driver.host, true),
        allow_steps();
    unlock_driver();
}

const char *caller(void)
{
    static void *names;
    const char **name = (const char **)entry(&names, outermost);
    const char *start = outermost + strspn(outermost, "_");
    if (begins(start, "MPI_"))
        return start;
    return *name =
               *name ? *name : text("%.*s", (int)strcspn(start, "_"), start);
}

bool calls_per_thread(void)
{
    return ends(outermost, "_ptsz") || ends(outermost, "_ptds");
}

int by_caller(int of_driver, int of_runtime)
{
    return begins(caller(), "cuda") ? of_runtime : of_driver;
}

void set_origin(const struct trace *t)
{
    origin = t;
}

void take_origin(struct trace *t)
{
    if (origin)
        *t = *origin;
    else
        take_trace(t);
}

struct trace *kept_trace(void)
{
    struct trace *trace = zeroed(1, sizeof *trace);
    take_origin(trace);
    return trace;
}
