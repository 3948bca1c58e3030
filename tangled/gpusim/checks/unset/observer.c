// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/unset/unset.h"

static bool wants(OBSERVER, const struct launch *l)
{
    return !IS_OFF(UNINITIALISED) || l->program->traits & HAS_SHUFFLES ||
           ((struct unset *)o)->origin_count > FIRST_ORIGIN / 2;
}

static void block_began(OBSERVER, struct block *b)
{
    start_registers(o, b), start_memory(o, b);
}

static void worker_ended(OBSERVER, struct worker *me)
{
    free(NOTE(me)), NOTE(me) = NULL;
}

void check_unset(struct device *d)
{
    struct unset *u =
        add_monitor(d, sizeof *u,
                    (struct monitor){{.wants = wants,
                                      .worker_ended = worker_ended,
                                      .block_began = block_began},
                                     .starting = follow_copy});
    pthread_mutex_init(&u->lock, NULL);
    u->origin_count = FIRST_ORIGIN / 2;
    follow_registers(&u->monitor.observer), follow_memory(&u->monitor.observer);
    follow_matrices(&u->monitor.observer);
}
