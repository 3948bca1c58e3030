// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"
#include <math.h>

static int in_order(const void *x, const void *y)
{
    const struct source_line *a = x, *b = y;
    int files = strcmp(site_path(a->site), site_path(b->site));
    return files ? files : (int)site_line(a->site) - (int)site_line(b->site);
}

static void share_blame(const struct profile *p, struct source_line *lines,
                        size_t count, const struct tally *all)
{
    double whole[LIMITS], part[LIMITS], sum = 0;
    bound_by_rates(p->card, whole, all, p->shape.grid);
    whole[LATENCY] = all->of[STALLED] + all->of[ISSUE];
    for (struct source_line *l = lines; l < lines + count; sum += l++->blame) {
        bound_by_rates(p->card, part, &l->tally, p->shape.grid);
        part[LATENCY] = l->tally.of[STALLED] + l->tally.of[ISSUE];
        for (int limit = 0; limit < LAUNCH; limit++)
            if (whole[limit] > 0)
                l->blame +=
                    pow(p->bounds[limit], 2) * part[limit] / whole[limit];
    }
    for (struct source_line *l = lines; l < lines + count && sum > 0; l++)
        l->blame /= sum;
}

size_t lines_of(const struct profile *p, struct source_line **found,
                struct tally *all)
{
    struct source_line *lines = zeroed(p->program->length + 1, sizeof *lines);
    size_t count = 0;
    *all = (struct tally){0};
    for (uint32_t i = 0; i < p->program->length; i++) {
        size_t at = 0;
        if (p->tallies[i].of[WARPS_RUN] == 0)
            continue;
        while (at < count && lines[at].site != p->program->code[i].site)
            at++;
        count += at == count, lines[at].site = p->program->code[i].site;
        add_tally(&lines[at].tally, &p->tallies[i], 1);
        add_tally(all, &p->tallies[i], 1);
    }
    share_blame(p, lines, count, all);
    qsort(lines, count, sizeof *lines, in_order);
    *found = lines;
    return count;
}
