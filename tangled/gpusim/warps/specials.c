// Tangled from the chapter sim-warps; edit that.
#include "gpusim/warps/machine.h"

#define XYZ(name) "%" name ".x %" name ".y %" name ".z "
enum { LANE = 24, MASKS, OTHERS = MASKS + 5 };

int special_number(const char *name)
{
    return position(
        name, strlen(name),
        XYZ("tid") XYZ("ntid") XYZ("ctaid") XYZ("nctaid") XYZ("clusterid")
            XYZ("nclusterid") XYZ("cluster_ctaid")
                XYZ("cluster_nctaid") "%laneid %lanemask_eq %lanemask_lt "
                                      "%lanemask_le %lanemask_ge "
                                      "%lanemask_gt %warpid %nwarpid %smid "
                                      "%nsmid %dynamic_smem_size "
                                      "%total_smem_size %envreg1 %envreg2 "
                                      "%cluster_ctarank %cluster_nctarank");
}

static uint32_t for_the_warp(const struct warp *w, int which)
{
    const struct block *b = w->block;
    const struct launch *l = b->launch;
    int d = which % 3, count = settings.card.multiprocessors;
    const uint32_t triples[] = {
        0, l->block[d], b->index[d], l->grid[d], b->index[d], l->grid[d], 0, 1};
    if (which < LANE)
        return triples[which / 3];
    const uint32_t others[] = {w->index,
                               settings.card.threads / 32,
                               b->number % count,
                               count,
                               l->dynamic_shared,
                               l->dynamic_shared + l->program->static_shared,
                               l->workspace >> 32,
                               l->workspace,
                               0,
                               1};
    return which < OTHERS ? 0 : others[which - OTHERS];
}

static void fill_thread_index(uint32_t *to, const unsigned *size,
                              unsigned first, int which)
{
    unsigned at[] = {first % size[0], first / size[0] % size[1],
                     first / size[0] / size[1]};
    uint32_t start = at[which], step = which == 0;
    for (uint32_t l = 0; l < 32; l++)
        to[l] = start + step * l;
    for (int l = 0; size[0] % 32 && l < 32;
         l++) { // the warp spans several rows
        to[l] = at[which];
        for (int d = 0; d < 3 && ++at[d] == size[d]; d++)
            at[d] = 0;
    }
}

void fill_specials(struct warp *w)
{
    const struct launch *launch = w->block->launch;
    const struct program *p = launch->program;
    for (const struct special *s = p->specials;
         s < p->specials + p->special_count; s++) {
        int which = s->which;
        uint32_t *to = words(w, &s->where), value = for_the_warp(w, which);
        for (unsigned l = 0; l < 32; l++)
            to[l] = which == LANE ? l : value;
        for (unsigned l = 0; which >= MASKS && which < OTHERS && l < 32; l++) {
            lanes me = 1U << l,
                  masks[] = {me, me - 1, 2 * me - 1, -me, -2 * me};
            to[l] = masks[which - MASKS];
        }
        if (which < 3)
            fill_thread_index(to, launch->block, 32 * w->index, which);
        w->unset[s->where.id].lanes = 0;
    }
}
