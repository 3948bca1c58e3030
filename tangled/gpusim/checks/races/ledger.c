// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/races/races.h"
#include <stdatomic.h>

static uint32_t next_number(const struct probe *p)
{
    const struct observer *o = p->o;
    struct ledger *ledger = p->span->ledger;
    if (p->shared)
        return ledger->next < LAST_STAMP ? ledger->next++ : 0;
    struct worker *me = p->w->block->cluster->worker;
    uint32_t last = (uintptr_t)NOTE(me),
             next = __atomic_load_n(&ledger->next, __ATOMIC_RELAXED);
    if (next >= LAST_STAMP - 512 * CHUNK)
        return ledger->next = LAST_STAMP, 0;
    if (!last || (last + 1) % CHUNK == 0 || next - last > ledger->size / 2)
        last = __atomic_fetch_add(&ledger->next, CHUNK, __ATOMIC_RELAXED) - 1;
    NOTE(me) = as_pointer(++last);
    return last;
}

cell enter_stamp(const struct probe *p, struct stamp s)
{
    const struct observer *o = p->o;
    struct ledger *ledger = p->span->ledger;
    struct warp_stamps *own = NOTE(p->w);
    uint32_t *recent =
        &own->recent[p->shared][(3 * s.site + s.use + s.bytes + s.agreed) % 16];
    if (!ledger->stamps)
        ledger->stamps = reserve(ledger->size * sizeof s);
    const struct stamp *old = stamp_at(ledger, *recent);
    if (!old || *recent < p->span->floor / 32 || *recent >= ledger->next ||
        old->time != s.time || old->serial != s.serial || old->site != s.site ||
        memcmp(&old->lap + 1, &s.lap + 1, 4) != 0) {
        *recent = next_number(p), s.lap = *recent >> LAP_SHIFT;
        ledger->stamps[*recent & (ledger->size - 1)] = s;
        atomic_thread_fence(memory_order_release);
        if (s.pending || s.gated)
            keep_outstanding(p, &s, *recent);
    }
    return 32 * *recent;
}

uint64_t full_serial(const struct device *d, uint32_t serial)
{
    return d->next_serial - (uint32_t)(d->next_serial - serial);
}
