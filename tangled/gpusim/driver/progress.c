// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include <stdio.h>
#include <unistd.h>

struct progress {
    struct monitor monitor;
    double due;
    bool shown;
};

static void cluster_began(OBSERVER, struct cluster *c)
{
    struct progress *p = (struct progress *)o;
    const struct launch *l = c->worker->launch;
    if (c->worker->thread || seconds_now() < p->due)
        return;
    fprintf(stderr, "\r\033[Kgpusim: %.40s: %ju of %ju blocks\r",
            l->program->name, (uintmax_t)(c->blocks->serial - l->first),
            (uintmax_t)l->blocks);
    p->due = seconds_now() + 0.5, p->shown = true;
}

static void launch_ended(OBSERVER, UNUSED struct launch *l)
{
    struct progress *p = (struct progress *)o;
    if (p->shown)
        fputs("\033[K", stderr), p->shown = false;
}

void show_progress(void)
{
    if (!isatty(STDERR_FILENO))
        return;
    struct progress *p =
        add_monitor(driver.device, sizeof *p,
                    (struct monitor){{.launch_ended = launch_ended,
                                      .cluster_began = cluster_began}});
    p->due = seconds_now() + 2;
}
