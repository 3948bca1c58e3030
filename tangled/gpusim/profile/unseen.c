// Tangled from the chapter sim-profile; edit that.
#include "gpusim/device/memory.h"
#include "gpusim/profile/profile.h"
#include <math.h>

struct touched {
    const struct buffer **of; // for each instruction
    uint32_t length;
    struct tally *each;
};

// Scales down an entry for sectors, with its entry for lines, to so many bytes.
static void cap(const struct touched *t, const struct buffer *b, int sectors,
                int lines, double bytes)
{
    double sum = 0;
    for (uint32_t i = 0; i < t->length; i++)
        sum += t->of[i] == b ? 32 * t->each[i].of[sectors] : 0;
    for (uint32_t i = 0; sum > bytes && i < t->length; i++)
        if (t->of[i] == b)
            t->each[i].of[sectors] *= bytes / sum,
                t->each[i].of[lines] *= bytes / sum;
}

void bound_traffic(struct tally *each, const struct totals *launch,
                   const struct launch *l)
{
    struct touched t = {zeroed(l->program->length, sizeof(void *)),
                        l->program->length, each};
    const struct buffer **all = zeroed(t.length + 1, sizeof(void *)), **b;
    double bytes = 0, count = launch->card->multiprocessors;
    for (uint32_t i = 0; i < t.length; i++) {
        t.of[i] = buffer_near(work_of(l)->device, launch->touched[i]);
        for (b = all; *b && *b != t.of[i];)
            b++;
        bytes += t.of[i] && !*b ? (double)t.of[i]->bytes : 0, *b = t.of[i];
    }
    double waves =
        ceil((double)launch->shape.grid / count / (double)launch->resident);
    double times =
        bytes <= (double)launch->l2_lines * LINE_BYTES ? 1 : sqrt(waves);
    for (b = all; *b; b++) {
        double size = 64 * ceil((double)(*b)->bytes / 64);
        bool through_l1 = (*b)->bytes <= launch->l1_lines * LINE_BYTES;
        for (uint32_t i = 0; i < t.length; i++)
            through_l1 &= t.of[i] != *b || (each[i].of[REQUESTS] > 0 &&
                                            !launch->costs[i].past_l1);
        for (int stores = 0; stores < 2; stores++)
            cap(&t, *b, MEMORY_SECTORS + stores, MEMORY_LINES + stores,
                times * size);
        if (through_l1)
            cap(&t, *b, L2_SECTORS, L2_LINES, count * size);
    }
    free((void *)all), free((void *)t.of);
}

void add_spills(struct tally *each, const struct totals *launch,
                uint32_t instructions)
{
    struct spills bytes = launch->shape.spills;
    double used = 0;
    for (uint32_t i = 0; i < instructions; i++)
        used += each[i].of[WARPS_RUN] > 0;
    for (struct tally *t = each; used > 0 && t < each + instructions; t++) {
        double times =
            t->of[WARPS_RUN] / used / 4; // a request moves 4 bytes a lane
        double stores = times * bytes.stored,
               both = stores + times * bytes.loaded;
        t->of[ISSUE] += both, t->of[L1_PIPE] += 4 * both;
        t->of[L2_LINES + 1] += stores, t->of[L2_SECTORS + 1] += 4 * stores;
    }
}
