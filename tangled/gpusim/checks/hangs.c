// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"

static const struct instruction *poll_from(const struct program *p,
                                           const struct instruction *in)
{
    for (; in < p->code + p->length; in++)
        if (in->uses & STEERS_LOOP && in->use != LOAD)
            return in;
    return NULL;
}

static void report(struct warp *w, const struct launch *l)
{
    unsigned lane = FIRST_LANE(w->live & ~w->blocked);
    const struct instruction *in = place_of_lane(w, lane),
                             *poll = poll_from(l->program, in);
    uint64_t resident = 0;
    for (const struct cluster *c = waiting_cluster(l); c; c = c->next)
        resident += c->size;
    if (blocks_started(l) < l->blocks)
        fault(
            w, poll ? poll : in, lane,
            "it waits for ever: only %ju of the %ju blocks fit on the card at "
            "once, and all of those are waiting\nif they wait for the others, "
            "end "
            "the kernel there and launch another, or launch only as many as "
            "fit, "
            "with cudaLaunchCooperativeKernel",
            (uintmax_t)resident, (uintmax_t)l->blocks);
    fault(w, poll ? poll : in, lane,
          "it waits for ever: no thread will change what this loop tests\n%s",
          !poll ? "the compiler reads a flag only once, unless it is volatile "
                  "or atomic"
          : begins(poll->text, "mbarrier")
              ? "does the mbarrier expect more arrivals, or more bytes, than "
                "it gets?"
          : poll->last_buffer && host_can_reach(poll->last_buffer)
              ? "is a lock never released, or a flag never set? If the host is "
                "to "
                "set it, it must do so before it waits for the kernel"
              : "is a lock never released, or a flag never set?");
}

static void hung(OBSERVER, const struct launch *l)
{
    EACH_BLOCK (b, waiting_cluster(l))
        EACH_WARP (w, b)
            if (w->live & ~w->blocked)
                report(w, l);
}

void check_hangs(struct device *d)
{
    add_monitor(d, sizeof(struct monitor), (struct monitor){.hung = hung});
}
