// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/unset/unset.h"

struct liveness {
    uint64_t **at;
    struct entry {
        uint32_t count, *ids;
    } unassigned[]; // at the start of each routine
};

static bool is_given(const struct program *p, const struct routine *r,
                     uint32_t id)
{
    for (uint32_t i = 0; i < p->special_count; i++)
        if (p->specials[i].where.id == id)
            return true;
    return id == r->frame.id;
}

static void launch_began(OBSERVER, struct launch *l)
{
    struct program *p = l->program;
    if (NOTE(p))
        return;
    struct liveness *v =
        MADE_NOTE(p, sizeof *v + p->routine_count * sizeof *v->unassigned);
    v->at = live_registers(p);
    for (uint32_t i = 0; i < p->routine_count && !IS_OFF(UNINITIALISED); i++) {
        const struct routine *r = &p->routines[i];
        for (uint32_t id = r->first_id; id < r->end_id && v->at[r->start]; id++)
            if (v->at[r->start][id / 64] >> id % 64 & 1 && !is_given(p, r, id))
                APPEND(v->unassigned[i].ids, v->unassigned[i].count) = id;
    }
}

void mark_register(OBSERVER, struct warp *w, uint32_t id, lanes mask,
                   lanes unset, uint8_t origin)
{
    struct registers *all = NOTE(w);
    struct marks *m = &all->of[id];
    if (id <= SINK_ID)
        return;
    m->lanes = (m->lanes & ~mask) | (unset & mask);
    if (!(unset & mask))
        return;
    if (!m->listed)
        all->list[all->count++] = id;
    m->origin = origin, m->listed = true, w->watchers |= 1U << o->slot;
}

void enter_routine(OBSERVER, struct warp *w, lanes mask,
                   const struct routine *r)
{
    const struct program *p = w->launch->program;
    const struct entry *e =
        &((struct liveness *)NOTE(p))->unassigned[r - p->routines];
    for (uint32_t i = 0; i < e->count; i++)
        mark_register(o, w, e->ids[i], mask, mask, NEVER_WRITTEN);
}

void start_registers(OBSERVER, struct block *b)
{
    const struct program *p = b->launch->program;
    EACH_WARP (w, b) {
        struct registers *all =
            MADE_NOTE(w, sizeof *all + p->register_count * (sizeof *all->of +
                                                            sizeof *all->list));
        all->list = (uint32_t *)(all->of + p->register_count),
        all->offers.lanes = 0;
        while (all->count)
            all->of[all->list[--all->count]] = (struct marks){0};
        enter_routine(o, w, w->live, p->routines);
    }
}

// With no set of live registers, all of the routine's are dead.
static void forget_dead(OBSERVER, struct warp *w, lanes mask,
                        const struct routine *r, const uint64_t *live)
{
    struct registers *all = NOTE(w);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        uint32_t id = all->list[i];
        if (id >= r->first_id && id < r->end_id &&
            !(live && live[id / 64] >> id % 64 & 1))
            all->of[id].lanes &= ~mask;
        if ((all->of[id].listed = all->of[id].lanes & w->live))
            all->list[kept++] = id;
        else
            all->of[id].lanes = 0;
    }
    if (!(all->count = kept) && !all->offers.lanes)
        w->watchers &= ~(1U << o->slot);
}

static lanes lanes_equal(const struct warp *w, const struct marks *of,
                         const struct operand *x, bool ones)
{
    lanes zeros = 0;
    for (unsigned l = 0; l < 32; l++)
        zeros |= (lanes)(get(w, x, l) == 0) << l;
    return (!ones ? zeros : x->bytes ? 0 : ~zeros) & ~of[x->id].lanes;
}

static void spread(OBSERVER, AT_WARP, lanes mask)
{
    const struct marks *of = ((struct registers *)NOTE(w))->of;
    lanes any = 0, all = mask;
    uint8_t origin = 0;
    for (int i = 1; i < in->count; i++)
        for (const struct operand *x = in->op[i].list;
             x < in->op[i].list + in->op[i].count; x++) {
            lanes unset = of[x->id].lanes & mask;
            if (unset && in->flow == SELECTS && i < 3)
                unset &= truth(w, &in->op[3]) ^ (i == 1 ? 0 : ALL_LANES);
            origin = unset ? MAX(origin, of[x->id].origin) : origin;
            any |= unset;
            all &= x->constant && in->flow == PACKS ? ALL_LANES : unset;
        }
    if (any && (in->flow == ANDS || in->flow == ORS))
        any &= ~lanes_equal(w, of, &in->op[1], in->flow == ORS) &
               ~lanes_equal(w, of, &in->op[2], in->flow == ORS);
    if (in->flow == ANDS && in->op->bytes && !all) // some bits may be gone
        origin &= ~SPOILED;
    if (in->flow == PACKS ||
        (in->flow == ORS && in->op->bytes && !is_spoiled(origin)))
        any &= all;
    if (any && in->flow == COMPUTES)
        origin = spoil(o, w, in, FIRST_LANE(any), origin);
    for (int i = 0; i < in->op->count; i++)
        mark_register(o, w, in->op->list[i].id, mask, any, origin);
}

static void require_set(OBSERVER, AT_WARP, const struct operand *x, lanes mask,
                        const char *use)
{
    struct marks m = ((struct registers *)NOTE(w))->of[x->id];
    if (m.lanes & mask) {
        unsigned lane = FIRST_LANE(m.lanes & mask);
        blame(o, spoil(o, w, in, lane, m.origin),
              text("%s at %s", use, line_of(w, in, lane)));
    }
}

static void instruction(OBSERVER, AT_WARP, lanes active, lanes mask)
{
    struct registers *all = NOTE(w);
    if (in->guarded && !in->toolkit)
        require_set(o, w, in, &in->guard, active, "decides a branch");
    if (in->flow >= COPIES && in->flow <= ORS)
        return spread(o, w, in, mask);
    if (in->flow == ACCESSES)
        require_set(o, w, in, in->address, mask, "is used as an address");
    if (in->flow == DECIDES)
        require_set(
            o, w, in,
            &in->op[in->opcode->results ? in->count - 1 : in->run == call],
            mask, in->opcode->results ? "is voted on" : "decides a branch");
    if (in->flow == OFFERS) {
        struct marks m = all->of[in->op[1].id];
        all->offers.lanes = (all->offers.lanes & ~mask) | (m.lanes & mask);
        all->offers.origin = m.lanes & mask ? m.origin : all->offers.origin;
    }
    bool later =
        in->flow == MATRICES || (in->flow == ACCESSES && in->use == UPDATE);
    for (int i = 0; in->opcode->results && !later && i < in->op->count; i++)
        all->of[in->op->list[i].id].lanes &= ~mask;
    uint64_t *const *live = ((struct liveness *)NOTE(w->launch->program))->at;
    if (mask && (in->run == branch || in->run == rejoin))
        forget_dead(o, w, mask, in->routine,
                    live[in->run == branch ? in->target : in - w->code + 1]);
}

static void exchanged(OBSERVER, AT_WARP, lanes mask, const uint32_t *from,
                      lanes absent)
{
    struct registers *all = NOTE(w);
    lanes offers = all->offers.lanes, unset = offers;
    uint8_t origin = all->offers.origin;
    if (!offers && !absent)
        return;
    if (from)
        unset = WHERE(l, offers >> from[l] & 1) & ~absent;
    else if (*in->text == 'r')
        unset = WHERE(l, (w->members[l] & offers) != 0);
    if (from && absent && !IS_OFF(SHUFFLES))
        unset |= absent,
            origin = new_origin(o, w, in, FIRST_LANE(absent), ABSENT_LANE, NULL,
                                from[FIRST_LANE(absent)]);
    mark_register(o, w, in->op->id, mask, unset, origin);
    all->offers.lanes &= ~mask;
}

static void returned(OBSERVER, AT_LANE, const struct routine *r,
                     UNUSED bool again)
{
    forget_dead(o, w, 1U << lane, r, NULL);
}

void follow_registers(struct observer *o)
{
    o->launch_began = launch_began, o->instruction = instruction;
    o->exchanged = exchanged, o->returned = returned;
}
