// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"
#include <ctype.h>
#include <math.h>

static void print_source(site s)
{
    FILE *file = fopen(site_path(s), "r");
    char *line = NULL;
    size_t room = 0;
    bool found = file && site_line(s) > 0;
    for (unsigned n = 0; found && n < site_line(s); n++)
        found = getline(&line, &room, file) > 0;
    const char *c = found && line ? line + strspn(line, " \t") : "(no source)";
    for (int shown = 0; *c && !strchr("\r\n", *c); c++, shown++) {
        if (shown >= 160 && (*c & 0xc0) != 0x80) // not inside a character
            break;
        fputc(iscntrl((unsigned char)*c) ? ' ' : *c, stderr);
    }
    fputc('\n', stderr);
    free(line);
    if (file)
        fclose(file);
}

static void advise(bool called_for, const char *words, const char *chapter)
{
    if (called_for)
        fprintf(stderr, "        -> %s (chapter %s)\n", words, chapter);
}

static void print_accesses(const double *n, int stores)
{
    const char *verb = stores ? "stores" : "loads";
    double sectors = n[SECTORS + stores], least = n[FEWEST_SECTORS + stores];
    if (n[REQUESTS + stores] > 0)
        fprintf(stderr,
                "      global %s: %.0f requests, %.0f sectors; the fewest "
                "possible is %.0f\n",
                verb, n[REQUESTS + stores], sectors, least);
    advise(sectors > 1.5 * least,
           "not coalesced: give neighbouring lanes neighbouring addresses",
           "transpose");
    double wavefronts = n[WAVEFRONTS + stores],
           needed = n[FEWEST_WAVEFRONTS + stores];
    if (wavefronts > 0)
        fprintf(stderr,
                "      shared %s: %.0f wavefronts, of which %.0f are bank "
                "conflicts\n",
                verb, wavefronts, fmax(wavefronts - needed, 0));
    advise(wavefronts > 1.5 * needed,
           "lanes want different words of one bank: pad the rows, or swap the "
           "indices",
           "transpose");
}

static void print_line(const struct profile *p, const struct source_line *l)
{
    const double *n = l->tally.of;
    double idle = 1 - n[LANES_RUN] / (32 * n[WARPS_RUN]);
    fprintf(stderr, "    %.0f%%  %s: ", 100 * l->blame, site_name(l->site));
    print_source(l->site);
    fprintf(stderr,
            "      %.0f instructions of warps, with %.0f%% of the lanes idle\n",
            n[WARPS_RUN], 100 * idle);
    advise(
        idle > 0.4 && l->blame > 0.05,
        "divergence, or part-filled warps: give a warp's lanes the same work",
        "julia");
    print_accesses(n, 0), print_accesses(n, 1);
    if (n[ATOMIC_WARPS] > 0)
        fprintf(stderr,
                "      atomics: %.0f requests, %.0f by threads, %.0f%% of them "
                "to another lane's word\n",
                n[ATOMIC_WARPS], n[ATOMIC_LANES],
                100 * n[COLLISIONS] / n[ATOMIC_LANES]);
    if (n[ATOMIC_TURNS] > 0)
        fprintf(stderr,
                "      the kernel's longest queue of atomics, on 512 bytes, is "
                "an estimated %.1f us\n",
                p->hottest / p->card->megahertz);
    advise(n[ATOMIC_WARPS] > 0 && l->blame > 0.1 &&
               binding(p->bounds) == BY_ATOMICS,
           "contention: combine values in a thread, a warp or a block first",
           "reduction");
    advise(
        n[LOCAL_REQUESTS] > 0 && l->blame > 0.05,
        "an array is in local memory: index it by constants, in unrolled loops",
        "sgemm");
}

static const char *const cures[LIMITS][2] = {
    [ISSUE] = {"run fewer instructions: more work for each index computed",
               "sgemm"},
    [INTEGERS] = {"simplify the indices and the tests, or do them less often",
                  "conv2d"},
    [FLOATS] = {"only less arithmetic, or the tensor cores, can help",
                "tensor-gemm"},
    [DOUBLES] = {"use floats if they will do, and write 0.5f for 0.5",
                 "ceilings"},
    [SPECIALS] = {"take divisions, roots and conversions out of the loop",
                  "ceilings"},
    [TENSORS] = {"only fewer products, or narrower numbers, can help",
                 "tensor-gemm"},
    [L1_PIPE] =
        {"it shares its pipe with L1: reuse what is loaded, in registers",
         "sgemm"},
    [MEMORY] = {"move fewer bytes: use whole sectors, and fuse kernels",
                "ceilings"},
    [L2] = {"coalesce, and reuse data through shared memory", "matmul"},
    [BY_ATOMICS] = {"do fewer, or spread them over more addresses",
                    "histogram"},
    [LATENCY] = {"too few warps: add threads, or give each independent loads",
                 "reduction"},
    [LAUNCH] = {"give each launch, and each block, more to do", "ceilings"}};

// The pipe of L1 may be full of needless wavefronts, or of needless lines.
static const char *const *cure_for(enum limit limit, const double *n)
{
    static const char
        *const conflicts[] =
            {"remove the bank conflicts: pad the rows, or swizzle them",
             "transpose"},
               *const scattered[] = {
                   "it shares its pipe with L1: coalesce the global accesses",
                   "transpose"};
    double needless = 0, sectors = 0;
    for (int stores = 0; stores < 2; stores++)
        needless += n[WAVEFRONTS + stores] - n[FEWEST_WAVEFRONTS + stores],
            sectors += n[SECTORS + stores] - n[FEWEST_SECTORS + stores];
    if ((int)limit != L1_PIPE || 4 * fmax(needless, sectors) < n[L1_PIPE] / 3)
        return cures[limit];
    return needless > sectors ? conflicts : scattered;
}

static void print_estimate(const struct profile *p, const double *n)
{
    enum limit limit = binding(p->bounds);
    fprintf(stderr, "  estimated time: %.1f us a launch, bound by %s\n",
            1e6 * p->seconds / p->launches, limit_names[limit]);
    fprintf(stderr, "      a model, not a measurement%s\n",
            p->card->capability != 90 ? "; unchecked for this card" : "");
    advise(true, cure_for(limit, n)[0], cure_for(limit, n)[1]);
    fputs("  each limit alone, in us:", stderr);
    for (int l = 0, shown = 0; l < LIMITS; l++)
        if (p->bounds[l] > p->bounds[limit] / 100)
            fprintf(stderr, "%s%s %.1f", shown++ % 4 ? ", " : "\n      ",
                    limit_names[l], 1e6 * p->bounds[l] / p->launches);
    fputc('\n', stderr);
}

static void print_occupancy(const struct occupancy *o, const struct card *c)
{
    int warps = o->blocks * ((o->threads + 31) / 32);
    fprintf(stderr,
            "  %ju blocks of %d threads, %d registers a thread, %zu bytes of "
            "shared memory\n",
            (uintmax_t)o->grid, o->threads, o->registers, o->shared_bytes);
    fprintf(
        stderr,
        "  occupancy: %d%% (%d blocks, %d warps), limited by %s; %.2f waves\n",
        3200 * warps / c->threads, o->blocks, warps, o->limit,
        (double)o->grid / MAX(o->blocks, 1) / c->multiprocessors);
    if (o->spills.stored)
        fprintf(
            stderr,
            "  spills: %d bytes of stores and %d of loads in a thread's code\n",
            o->spills.stored, o->spills.loaded);
    advise(o->spills.stored,
           "too few registers: use smaller tiles, or more threads for each",
           "sgemm");
}

static void print_roofline(const struct profile *p, const double *n)
{
    const struct card *c = p->card;
    double bytes = 32 * (n[MEMORY_SECTORS] + n[MEMORY_SECTORS + 1]);
    fprintf(stderr,
            "  a launch moves %.0f bytes to or from L2, and %.0f to or from "
            "memory\n",
            32 * (n[L2_SECTORS] + n[L2_SECTORS + 1] + n[ATOMIC_TURNS]) /
                p->launches,
            bytes / p->launches);
    double width = n[TENSORS] > 0           ? rates(c)->halves
                   : n[DOUBLES] > n[FLOATS] ? rates(c)->doubles
                                            : rates(c)->floats;
    double peak = 2e6 * width * c->multiprocessors * c->megahertz;
    double intensity = n[FLOPS] / fmax(bytes, 1), ridge = peak / memory_rate(c);
    if (n[FLOPS] == 0)
        fprintf(
            stderr,
            "  roofline: no flops; an estimated %.0f%% of the memory's rate\n",
            100 * bytes / p->seconds / memory_rate(c));
    else
        fprintf(stderr,
                "  roofline: %.3g flop a byte, ridge at %.3g; an estimated "
                "%.0f%% of the %s roof\n",
                intensity, ridge,
                100 * n[FLOPS] / p->seconds /
                    fmin(peak, intensity * memory_rate(c)),
                intensity < ridge ? "memory's" : "arithmetic's");
}

static int worst_first(const void *x, const void *y)
{
    const struct source_line *a = x, *b = y;
    return (a->blame < b->blame) - (a->blame > b->blame);
}

void print_profile(const struct profile *p)
{
    enum { SHOWN = 8 };
    struct source_line *lines;
    struct tally all;
    size_t count = lines_of(p, &lines, &all);
    fprintf(stderr,
            "gpusim: profile of kernel %s on the %s, launched %.0f time%s%s\n",
            p->program->name, p->card->product, p->launches,
            p->launches == 1 ? "" : "s", p->sampled ? ", from a sample" : "");
    print_estimate(p, all.of);
    print_occupancy(&p->shape, p->card);
    print_roofline(p, all.of);
    fputs("  the worst lines, with their share of the blame, over all "
          "launches:\n",
          stderr);
    qsort(lines, count, sizeof *lines, worst_first);
    for (size_t i = 0; i < MIN(count, SHOWN); i++)
        if (i == 0 || lines[i].blame >= 0.005)
            print_line(p, &lines[i]);
    free(lines);
}
