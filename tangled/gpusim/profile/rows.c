// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"

static void write_counts(FILE *to, const struct profile *p, const double *n)
{
    const double counts[] = {
        p->launches,
        n[REQUESTS],
        n[SECTORS],
        n[REQUESTS + 1],
        n[SECTORS + 1],
        n[WAVEFRONTS],
        n[WAVEFRONTS + 1],
        n[ATOMIC_WARPS],
        n[ATOMIC_LANES],
        n[WARPS_RUN],
        n[LANES_RUN],
        n[FEWEST_SECTORS],
        n[FEWEST_SECTORS + 1],
        n[COLLISIONS],
        MAX(n[WAVEFRONTS] - n[FEWEST_WAVEFRONTS], 0),
        MAX(n[WAVEFRONTS + 1] - n[FEWEST_WAVEFRONTS + 1], 0),
        32 * (n[L2_SECTORS] + n[L2_SECTORS + 1] + n[ATOMIC_TURNS]),
        32 * MAX(n[MEMORY_SECTORS] + n[MEMORY_SECTORS + 1], 0)};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        fprintf(to, ",%.0f", counts[i]);
}

static void write_place(FILE *to, site s)
{
    const char *name = site_name(s),
               *end = s ? strrchr(name, ':') : strchr(name, '\0');
    fputs(strchr("=+-@\t\r", *name) ? ",\"./" : ",\"", to);
    for (; name < end; name++)
        fprintf(to, "%s%c", *name == '"' ? "\"" : "", *name);
    fprintf(to, "\",%u", site_line(s));
}

void write_profile(FILE *to, const struct profile *p)
{
    struct source_line *lines;
    struct tally all;
    size_t count = lines_of(p, &lines, &all);
    fprintf(to, "\"%s\",,", p->program->name);
    write_counts(to, p, all.of);
    fprintf(to, ",%.0f,%.4g,%s\n", p->longest_warp, p->seconds / p->launches,
            limit_names[binding(p->bounds)]);
    for (const struct source_line *l = lines; l < lines + count; l++) {
        fprintf(to, "\"%s\"", p->program->name);
        write_place(to, l->site);
        write_counts(to, p, l->tally.of);
        fputs(",,,\n", to);
    }
    free(lines);
}
