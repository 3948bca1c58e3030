// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"

#define XYZ(name) "%" name ".x %" name ".y %" name ".z "
enum { LANE = 24, MASKS, OTHERS = MASKS + 5 };

int special_number(const char *name)
{
    // clang-format off
    return position(name, strlen(name),
        XYZ("tid") XYZ("ntid") XYZ("ctaid") XYZ("nctaid") XYZ("clusterid")
        XYZ("nclusterid") XYZ("cluster_ctaid") XYZ("cluster_nctaid")
        "%laneid %lanemask_eq %lanemask_lt %lanemask_le %lanemask_ge "
        "%lanemask_gt %warpid %nwarpid %smid %nsmid %dynamic_smem_size "
        "%total_smem_size %envreg1 %envreg2 %cluster_ctarank "
        "%cluster_nctarank");
    // clang-format on
}

static uint32_t for_the_warp(const struct warp *w, int which)
{
    const struct block *b = w->block;
    const struct launch *l = w->launch;
    const struct shape *s = &l->shape;
    int d = which % 3, count = l->settings->card.multiprocessors;
    switch (which < LANE ? which / 3 : 0) {
    case 1: return s->block[d];
    case 2: return b->index[d];
    case 3: return s->grid[d];
    case 4: return b->index[d] / s->cluster[d];
    case 5: return s->grid[d] / s->cluster[d];
    case 6: return b->index[d] % s->cluster[d];
    case 7: return s->cluster[d];
    default: break;
    }
    const uint32_t others[] = {w->index,
                               l->settings->card.threads / 32,
                               b->number % count,
                               count,
                               s->dynamic_shared,
                               s->dynamic_shared + l->program->static_shared,
                               l->workspace >> 32,
                               l->workspace,
                               b->rank,
                               l->cluster_size};
    return others[which - OTHERS];
}

void index_threads(struct launch *l)
{
    unsigned count = ROUND_UP(l->threads, 32), at[3] = {0};
    uint32_t *all = zeroed(3UL * count, sizeof *all);
    for (size_t d = 0; d < 3; d++)
        l->thread_index[d] = all + d * count;
    for (unsigned t = 0; t < count; t++) {
        for (int d = 0; d < 3; d++)
            l->thread_index[d][t] = at[d];
        for (int d = 0; d < 3 && ++at[d] == l->shape.block[d]; d++)
            at[d] = 0;
    }
}

void fill_specials(struct warp *w)
{
    const struct program *p = w->launch->program;
    for (const struct special *s = p->specials;
         s < p->specials + p->special_count; s++) {
        uint32_t *to = words(w, &s->where);
        if (s->which < 3)
            memcpy(to, w->launch->thread_index[s->which] + 32L * w->index, 128);
        else if (s->which < LANE || s->which >= OTHERS)
            fill_words(to, for_the_warp(w, s->which), ALL_LANES);
        else
            for (lanes l = 0, me = 1; l < 32; l++, me *= 2)
                to[l] = (lanes[]){
                    l, me, me - 1, 2 * me - 1, -me, -2 * me}[s->which - LANE];
    }
}
