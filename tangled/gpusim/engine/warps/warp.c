// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"

enum { PATIENCE = 16384 }; // jumps backward

void step(AT_WARP, lanes mask)
{
    w->next = in + 1;
    if ((mask = guarded(w, in, mask)))
        in->run(w, in, mask);
}

static void step_in_view(AT_WARP, lanes mask)
{
    lanes chosen = guarded(w, in, mask);
    for (struct observer *const *o = w->launch->listeners.instruction; *o; o++)
        if (w->watchers >> (*o)->slot & 1)
            (*o)->instruction(*o, w, in, mask, chosen);
    step(w, in, mask);
}

void run_warp(struct warp *w)
{
    if (!w->registers)
        take_registers(w);
    w->fuel = w->launch->fuel;
    w->running = w->active == w->live && !(w->blocked | w->resting);
    if (!w->running)
        reschedule(w);
    while (w->running)
        (w->watchers ? step_in_view : w->next->go)(w, w->next, w->active);
    if (!w->live)
        return_registers(w);
}

void park(struct warp *w, lanes mask, uint32_t pc, uint32_t rank)
{
    ALL_32 (l) {
        w->pc[l] = mask >> l & 1 ? pc : w->pc[l];
        w->rank[l] = mask >> l & 1 ? rank : w->rank[l];
    }
    w->active &= ~mask;
}

static void choose_lanes(struct warp *w, lanes ready)
{
    uint32_t pc = w->pc[FIRST_LANE(ready)];
    lanes together = WHERE(l, w->pc[l] == pc);
    uint64_t best = UINT64_MAX;
    for (lanes left = ready & ~together ? ready : 0; left; left &= ~together) {
        unsigned l = FIRST_LANE(left);
        uint64_t order = (uint64_t)(0xfffff - w->depth[l]) << 40 |
                         (uint64_t)w->rank[l] << 8 | l;
        best = MIN(best, order), pc = w->pc[best % 32];
        together =
            WHERE(m, (w->rank[m] == w->rank[l]) & (w->depth[m] == w->depth[l]));
    }
    w->active = ready & WHERE(l, w->pc[l] == pc);
    w->next = w->code + pc;
}

void reschedule(struct warp *w)
{
    lanes ready = w->live & ~w->blocked & ~w->resting;
    w->running = ready && w->fuel > 0;
    if (w->active != w->live || (ready && ready != w->live)) {
        if (w->active)
            park(w, w->active, w->next - w->code, w->next->rank);
        if (w->running)
            choose_lanes(w, ready);
    }
    if (!ready)
        w->resting = 0;
}

void block_lanes(struct warp *w, lanes mask)
{
    if (mask != w->live)
        park(w, mask, w->next - w->code, w->next->rank);
    w->blocked |= mask;
}

void rejoin(AT_WARP, lanes mask)
{
    if (mask != (w->live & ~w->blocked))
        reschedule(w);
}

void branch(AT_WARP, lanes mask)
{
    bool rest = false;
    if (in->backward) {
        bool spent = --w->fuel <= 0;
        rest = in->spins && (!w->changed || spent);
        w->block->cluster->spun |= rest;
        w->changed &= !in->spins;
        rest |= spent && ++w->turns % (PATIENCE / w->launch->fuel) == 0;
    }
    if (mask == w->live ||
        (mask == (w->live & ~w->blocked) && !rest && w->fuel > 0))
        w->next = w->code + in->target;
    else
        park(w, mask, in->target, in->wait_rank);
    w->resting |= rest ? mask : 0;
    if (!(w->active & mask) || rest || w->fuel <= 0)
        reschedule(w);
}

void pass_label(AT_WARP, lanes mask)
{
    if (mask == (w->live & ~w->blocked))
        return in[1].go(w, in + 1, mask);
    step(w, in, mask);
}

void take_branch(AT_WARP, lanes mask)
{
    lanes taken = guarded(w, in, mask);
    if (!taken)
        return in[1].go(w, in + 1, mask);
    if (taken != (w->live & ~w->blocked) || in->spins || w->fuel <= 1)
        return step(w, in, mask);
    w->fuel -= in->backward;
    w->next = w->code + in->target;
}

void branch_by_index(AT_WARP, lanes mask)
{
    const struct instruction *list = &w->code[in->target - 1];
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
    struct block *b = w->block;
    w->live &= ~mask, w->active &= ~mask;
    b->cluster->changed = true;
    b->live_warps -= !w->live;
    if (w->meeting)
        retry_meetings(w);
    if (b->barriers_in_use)
        retry_barriers(w);
    if (!b->live_warps) {
        b->cluster->live_blocks--;
        ANNOUNCE(w->launch, block_ended, b);
    }
    retry_cluster(b->cluster);
    reschedule(w);
}

static void exit_lanes(AT_WARP, lanes mask)
{
    end_lanes(w, mask);
}

void fail_launch(struct warp *w, char *why)
{
    if (!w->launch->failure)
        w->launch->failure = why;
    w->running = false;
}

static void trap(AT_WARP, lanes mask)
{
    fail_launch(w, text("%s: it reached a trap, which ends the kernel%s",
                        who(w, in, FIRST_LANE(mask)),
                        in->toolkit && !w->launch->workspace
                            ? "\ngrid.sync() does so, unless the kernel was "
                              "started by cudaLaunchCooperativeKernel"
                            : ""));
}

static void read_clock(AT_WARP, lanes mask)
{
    w->ticks += 1000;
    EACH_LANE (l, mask)
        put(w, &in->op[0], l, w->ticks);
}

void nothing(AT_WARP, UNUSED lanes mask) {}

static void await_earlier_grid(AT_WARP, UNUSED lanes mask)
{
    ANNOUNCE(w->launch, awaited_earlier_grid, w, in);
}

void not_simulated(AT_WARP, lanes mask)
{
    unsupported(w, in, FIRST_LANE(mask),
                text("this operation (in PTX, %s)", in->text));
}

// clang-format off
const struct opcode control_opcodes[] = {
    {"label", .run = rejoin},
    {"bra", .operands = 1, .run = branch, "uni"},
    {"brx.idx", .operands = 2, DECIDES, branch_by_index, "uni"},
    {"call", .operands = 2, DECIDES, call, "uni"},
    {"ret", .run = leave, "uni"},
    {"exit", .run = exit_lanes},
    {"trap", .run = trap},
    {"brkpt", .run = trap},
    {"clock", "u", 1, 2, .run = read_clock, .traits = READS_CLOCK},
    {"nanosleep", .run = nothing},
    {"setmaxnreg", .run = nothing, "inc dec sync aligned"},
    {"griddepcontrol.wait", .run = await_earlier_grid},
    {"griddepcontrol.launch_dependents", .run = nothing},
    {"prefetch", .run = nothing, "global local const param L1 L2 tensormap"},
    {"prefetchu", .run = nothing, "L1"},
    {0}};
// clang-format on
