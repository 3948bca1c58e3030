// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"

void resolve_deadlock(struct cluster *c)
{
    struct warp *w = NULL;
    EACH_BLOCK (b, c)
        EACH_WARP (each, b)
            if (each->live && (!w || (each->meeting && !w->meeting)))
                w = each;
    if (!w)
        return;
    lanes before = w->meeting;
    unsigned lane = FIRST_LANE(before ? before : w->live);
    const struct instruction *in = place_of_lane(w, lane) - 1;
    ANNOUNCE(w->launch, deadlocked, w, in, lane);
    EACH_LANE (l, before)
        w->members[l] &=
            before & (w->members[lane] >> l & 1 ? w->members[lane] : ALL_LANES);
    retry_meetings(w);
    if (w->meeting == before)
        fault(w, in, lane,
              "it waits for ever at this barrier\nsome of the threads "
              "that the barrier counts on wait at another, or have ended");
}

static uint64_t digest(const struct cluster *c)
{
    const struct program *p = c->blocks->launch->program;
    uint64_t sum = 0;
    EACH_BLOCK (b, c)
        EACH_WARP (w, b) {
            const uint32_t *registers = (const uint32_t *)w->registers;
            for (size_t i = p->constant_bytes / 4;
                 (w->live & ~w->blocked) && i < p->register_bytes / 4; i++)
                sum = (sum ^ sum >> 29 ^ registers[i]) * 0x9e3779b97f4a7c15U;
            EACH_LANE (l, w->live)
                sum = (sum ^ (uintptr_t)place_of_lane(w, l) ^ w->ticks) *
                      0x9e3779b97f4a7c15U;
        }
    return sum;
}

bool is_stuck(struct cluster *c, uint64_t progress)
{
    struct watch *watch = &c->watch;
    if (watch->progress != progress) {
        watch->progress = progress, watch->rounds = 0, watch->stuck = false;
        return false;
    }
    uint64_t rounds = ++watch->rounds,
             past = rounds - (1ULL << (63 - __builtin_clzll(rounds)));
    if (rounds < 16 || watch->stuck)
        return watch->stuck;
    if (rounds == 16 || !c->spun)
        watch->since = 0;
    watch->proved = past && past <= 8 && digest(c) == watch->digest;
    if (past == 0)
        watch->digest = digest(c);
    if (c->spun && rounds % 256 == 0 && !watch->since)
        watch->since = seconds_now();
    return watch->stuck = watch->proved || (c->spun && rounds % 256 == 0 &&
                                            seconds_now() - watch->since > 0.1);
}
