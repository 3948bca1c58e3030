// Tangled from the chapter sim-warps; edit that.
#include "gpusim/warps/machine.h"
#include <unistd.h>

void check_deadlock(struct block *b)
{
    struct warp *end = b->warps + b->warp_count, *culprit = NULL;
    for (struct warp *w = b->warps; w < end; w++) {
        if (w->live & ~w->blocked)
            return;
        if (w->live && (!culprit || (w->meeting && !culprit->meeting)))
            culprit = w;
    }
    if (!culprit)
        return;
    struct warp *w = culprit;
    unsigned lane = FIRST_LANE(w->meeting ? w->meeting : w->live);
    if (w->meeting && settings.off[SHUFFLES]) {
        EACH_LANE (l, w->meeting)
            w->members[l] &=
                w->meeting &
                (w->members[lane] >> l & 1 ? w->members[lane] : ALL_LANES);
        lanes before = w->meeting;
        retry_meetings(w);
        if (w->meeting != before)
            return;
    }
    const struct instruction *in = &w->code[w->pc[lane] - 1];
    if (w->meeting)
        fault(
            w, in, lane,
            "a lane named in its mask never arrives: the mask is 0x%08x, and "
            "lanes 0x%08x are absent or give another\nname only the lanes that "
            "make the call, or let every lane make it",
            w->members[lane], w->members[lane] & w->live & ~w->meeting);
    fault(w, in, lane,
          "it waits for ever at this barrier\nsome of the threads "
          "that the barrier counts on wait at another, or have ended");
}

static uint64_t digest(const struct block *b)
{
    uint64_t sum = 0;
    size_t count = b->launch->program->register_bytes / sizeof(uint32_t);
    for (const struct warp *w = b->warps; w < b->warps + b->warp_count; w++) {
        const uint32_t *registers = (const uint32_t *)w->base[0];
        for (size_t i = 0; (w->live & ~w->blocked) && i < count; i++)
            sum = (sum ^ sum >> 29 ^ registers[i]) * 0x9e3779b97f4a7c15U;
        EACH_LANE (l, w->live)
            sum = (sum ^ w->pc[l] ^ w->ticks) * 0x9e3779b97f4a7c15U;
    }
    return sum;
}

bool is_stuck(struct block *b, uint64_t progress)
{
    struct watch *watch = &b->watch;
    if (watch->progress != progress) {
        watch->progress = progress, watch->rounds = 0, watch->stuck = false;
        return false;
    }
    uint64_t rounds = ++watch->rounds,
             past = rounds - (1ULL << (63 - __builtin_clzll(rounds)));
    if (rounds < 16 || watch->stuck)
        return watch->stuck;
    if (rounds == 16 || !b->spun)
        watch->since = seconds_now();
    if (past == 0)
        watch->digest = digest(b);
    else if (past <= 8)
        watch->stuck = digest(b) == watch->digest;
    else if (rounds % 256 == 0)
        watch->stuck = seconds_now() - watch->since > 10;
    return watch->stuck;
}

void report_hang(const struct block *b, uint64_t resident)
{
    struct warp *w = b->warps;
    while (!(w->live & ~w->blocked))
        w++;
    unsigned lane = FIRST_LANE(w->live & ~w->blocked);
    const struct instruction *in = &w->code[w->pc[lane]];
    const struct program *p = b->launch->program;
    bool polls = false;
    for (const struct instruction *c = in; c < p->code + p->length && !polls;
         c++)
        if ((c->uses & STEERS_LOOP) && c->use != LOAD)
            in = c, polls = true;
    if (polls && in->last_buffer && in->last_buffer->kind == PINNED)
        unsupported(w, in, lane,
                    "a kernel that waits for the host to write memory");
    if (resident < b->launch->blocks)
        fault(
            w, in, lane,
            "it waits for ever: only %ju of the %ju blocks fit on the card at "
            "once, and all of those are waiting\nif they wait for the others, "
            "end the kernel there and launch another, or launch only as many "
            "as "
            "fit, with cudaLaunchCooperativeKernel",
            (uintmax_t)resident, (uintmax_t)b->launch->blocks);
    fault(w, in, lane,
          "it waits for ever: no thread will change what this loop tests\n%s",
          polls && in->last_buffer && in->last_buffer->kind == MANAGED
              ? "is a lock never released, or a flag never set? If the host is "
                "to set it, that is not simulated"
          : polls
              ? "is a lock never released, or a flag never set?"
              : "the compiler reads a flag only once, unless it is volatile "
                "or atomic");
}
