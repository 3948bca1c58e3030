// Tangled from the chapter sim-warps; edit that.
#include "gpusim/memory/unset.h"
#include "gpusim/profile/profile.h"
#include "gpusim/warps/machine.h"

enum { PATIENCE = 64 };

void run_warp(struct warp *w)
{
    bool profiling = settings.profiling;
    w->fuel = profiling ? 1 : FUEL;
    w->active = 0;
    for (reschedule(w); w->next;) {
        const struct instruction *in = w->next++;
        lanes mask = w->active;
        if (in->guarded) {
            if (w->unset[in->guard.id].lanes & mask)
                require_set(w, in, &in->guard, mask, "decides a branch");
            mask &= truth(w, &in->guard);
        }
        if (profiling)
            profile_step(w, in, mask);
        if (!mask)
            continue;
        if (in->flow != OWN_FLOW)
            follow_unset(w, in, mask);
        in->run(w, in, mask);
    }
}

void park(struct warp *w, lanes mask, uint32_t pc, uint32_t rank)
{
    for (int l = 0; l < 32; l++) {
        w->pc[l] = mask >> l & 1 ? pc : w->pc[l];
        w->rank[l] = mask >> l & 1 ? rank : w->rank[l];
    }
    w->active &= ~mask;
}

static unsigned most_urgent(const struct warp *w, lanes ready)
{
    uint64_t best = UINT64_MAX;
    EACH_LANE (l, ready)
        best = MIN(best, (uint64_t)(0xffff - w->depth[l]) << 40 |
                             (uint64_t)w->rank[l] << 8 | l);
    return best & 31;
}

void reschedule(struct warp *w)
{
    if (w->active)
        park(w, w->active, w->next - w->code, w->next->rank);
    lanes ready = w->live & ~w->blocked & ~w->resting;
    if (!ready || w->fuel <= 0) {
        w->resting = ready ? w->resting : 0;
        w->next = NULL;
        return;
    }
    lanes together = 0;
    uint32_t pc = w->pc[FIRST_LANE(ready)];
    for (unsigned l = 0; l < 32; l++)
        together |= (lanes)(w->pc[l] == pc) << l;
    if (ready & ~together) {
        pc = w->pc[most_urgent(w, ready)], together = 0;
        for (unsigned l = 0; l < 32; l++)
            together |= (lanes)(w->pc[l] == pc) << l;
    }
    w->active = together & ready;
    w->next = w->code + pc;
}

void block_lanes(struct warp *w, lanes mask)
{
    park(w, mask, w->next - w->code, w->next->rank);
    w->blocked |= mask;
}

void rejoin(struct warp *w, const struct instruction *in, lanes mask)
{
    (void)in;
    if (mask != (w->live & ~w->blocked))
        reschedule(w);
}

void branch(struct warp *w, const struct instruction *in, lanes mask)
{
    bool rest = false;
    if (w->code[in->target].rank <= in->rank) {
        bool spent = --w->fuel <= 0;
        rest = in->spins && (!w->changed || spent);
        w->block->spun |= rest;
        w->changed &= !in->spins;
        unsigned turns = settings.profiling ? PATIENCE * FUEL : PATIENCE;
        rest |= spent && ++w->turns % turns == 0;
    }
    if (mask == (w->live & ~w->blocked) && !rest && w->fuel > 0) {
        w->next = w->code + in->target;
        return;
    }
    park(w, mask, in->target, in->wait_rank);
    w->resting |= rest ? mask : 0;
    reschedule(w);
}

void branch_by_index(struct warp *w, const struct instruction *in, lanes mask)
{
    const struct instruction *list = &w->code[in->target - 1];
    require_set(w, in, &in->op[0], mask, "decides a branch");
    EACH_LANE (l, mask) {
        uint32_t choice = get(w, &in->op[0], l);
        if (choice >= (uint32_t)list->count)
            fault(w, in, l, "a switch has no case %u", choice);
        uint32_t target = list->op[choice].offset;
        park(w, 1U << l, target, w->code[target].rank);
    }
    w->fuel--;
    reschedule(w);
}

void end_lanes(struct warp *w, lanes mask)
{
    w->live &= ~mask, w->active &= ~mask;
    w->block->changed = true;
    w->block->live_warps -= !w->live;
    retry_meetings(w);
    retry_barriers(w);
    reschedule(w);
}

static void exit_lanes(struct warp *w, const struct instruction *in, lanes mask)
{
    (void)in;
    end_lanes(w, mask);
}

static void trap(struct warp *w, const struct instruction *in, lanes mask)
{
    struct launch *launch = w->block->launch;
    if (!launch->failure)
        launch->failure = text(
            "%s: it reached a trap, which ends the kernel%s",
            who(w, in, FIRST_LANE(mask)),
            in->toolkit && !launch->workspace
                ? "\ngrid.sync() does so, unless the kernel was started by "
                  "cudaLaunchCooperativeKernel"
                : "");
    w->next = NULL;
}

static void read_clock(struct warp *w, const struct instruction *in, lanes mask)
{
    w->ticks += 1000;
    EACH_LANE (l, mask)
        put(w, &in->op[0], l, w->ticks);
    mark_set(w, &in->op[0], mask);
}

static void nothing(struct warp *w, const struct instruction *in, lanes mask)
{
    (void)w, (void)in, (void)mask;
}

void not_simulated(struct warp *w, const struct instruction *in, lanes mask)
{
    bool texture = begins(in->text, "tex") || begins(in->text, "tld") ||
                   begins(in->text, "sul") || begins(in->text, "sus");
    unsupported(w, in, FIRST_LANE(mask),
                text("%s (in PTX, %s)",
                     texture ? "a texture or surface" : "this operation",
                     in->text));
}

// clang-format off
const struct opcode control_opcodes[] = {
    {"label", .run = rejoin},
    {"bra", .operands = 1, .run = branch, "uni"},
    {"brx.idx", .operands = 2, .run = branch_by_index, "uni"},
    {"call", .operands = 2, .run = call, "uni"},
    {"ret", .run = leave, "uni"},
    {"exit", .run = exit_lanes},
    {"trap", .run = trap},
    {"brkpt", .run = trap},
    {"clock", "u", 1, 2, .run = read_clock},
    {"nanosleep", .run = nothing},
    {"setmaxnreg", .run = nothing, "inc dec sync aligned"},
    {"griddepcontrol", .run = nothing, "wait launch_dependents"},
    {"prefetch", .run = nothing, "global local const param L1 L2 tensormap"},
    {"prefetchu", .run = nothing, "L1"},
    {0}};
// clang-format on
