// Tangled from the chapter any-shape; edit that.
#include "parperf/gemm/any/choice.h"
#include <math.h>
#include <string.h>

struct kernel {
    unsigned tall, wide, terms; // of a tile and a step; if direct, a thread's
    unsigned fit; // blocks on a multiprocessor; if direct, threads
};

// clang-format off
static const struct kernel known[PIPELINED + 1] = {
    //           tall wide terms  fit
    [DIRECT] =  {   1,   1,   4, 2048},
                {   1,   1,  16, 1024},
                {   2,   2,   8, 1024},
                {   4,   4,   4,  512},
    [SLICES] =  {  16,  16,  32,    3},
                {  32,  32,  32,    4},
                {  32, 128,  32,    4},
    [FUSED] =   { 128,  32,  32,    2},
                { 128,  64,  32,    1},
                { 128, 128,  32,    1},
    [GROUPS] =  { 256, 128,  64,    1},
                { 128, 128,  64,    1},
                { 128,  64,  64,    1},
    [WARPS] =   { 128,  64,  64,    2},
    [PIPELINED]={  64,  64,  32,    2},
};
//                    start     tile     step     wait
static const double own_times[PIPELINED + 1][OWN_COSTS] = {
    [DIRECT] =     { 3.3165,  0.4601,  0.0038,  0.6420},
                   { 3.5360,  0.2911,  0.1992,  0.5130},
                   { 3.5643,  0.2600,  0.2172,  0.6451},
                   { 3.6931,  0.5774,  0.2293,  0.6578},
    [SLICES] =     { 3.9314,  0.4168,  0.1504,  0.2168},
                   { 3.9792,  0.3846,  0.3661,  0.4329},
                   { 3.9972,  0.6276,  1.1401,  1.0785},
    [FUSED] =      { 4.7725,  0.5129,  0.7202,  0.4843},
                   { 4.7928,  1.1419,  0.8544,  0.5771},
                   { 5.0521,  1.9136,  1.2661,  0.8406},
    [GROUPS] =     { 5.2120, 15.4526,  0.7587,  1.6753},
                   { 9.8971,  8.0366,  0.0001,  0.9496},
                   { 8.5645,  4.8778,  0.0001,  0.5833},
    [WARPS] =      {14.0000,  1.5000,  1.3500,  1.5000},
    [PIPELINED] =  { 6.5000,  0.6000,  0.6700,  0.5000},
};
static const double shared_times[COSTS] = {
    [FOR_SCATTERED_LOAD] = 0.0016,
    [FOR_READ] = 0.3716,
    [FOR_WRITE] = 0.3185,
    [FOR_PART_SECTOR] = 0.6106,
    [FOR_TREE_LEVEL] = 0.0728,
    [FOR_RAGGED_ROWS] = 0.2320,
    [FOR_TURNED] = 0.1379,
    [FOR_SPLITTING] = 0.9203,
    [FOR_SECOND_KERNEL] = 2.0737,
    [FOR_PARTIAL_SUMS] = 0.3291,
};
// clang-format on

struct search {
    const struct product *g;
    double multiprocessors;
    unsigned products, pieces;
    struct plan best;
    struct plan *list, *end; // if there is a list, `best` is only a limit
};

struct lines { // a factor, as the search sees it
    size_t count, term_step;
};

static struct lines lines_of(const struct product *g, bool b)
{
    return b ? (struct lines){g->N, steps_of(g->ldb, g->transposed_b).down}
             : (struct lines){g->M, steps_of(g->lda, g->transposed_a).across};
}

static double cube(double x)
{
    return x * x * x;
}

static size_t most_pieces(const struct product *g)
{
    size_t fit = (8UL << 20) / ((size_t)g->M * g->N);
    return fit ? smaller(fit, smaller(tiles_in(g->K, SLICE), 1024)) : 1;
}

static bool is_large(const struct product *g)
{
    return g->M >= 128 && g->N >= 128 && (double)g->M * g->K * g->N >= 2e8;
}

static bool can_do(const struct product *g, int kernel)
{
    if (kernel >= GROUPS)
        return is_large(g) && (kernel == PIPELINED || g->K >= 128);
    return kernel < FUSED || g->K >= FEWEST_FUSED_TERMS;
}

size_t pp_room_for_any_plan(const struct product *g)
{
    size_t M = g->M, K = g->K, N = g->N, pieces = most_pieces(g);
    size_t partial = pieces > 1 ? sizeof(float) * pieces * M * N : 0, large = 0;
    if (can_do(g, PIPELINED))
        large =
            room_for(g->transposed_a, M, K) + room_for(g->transposed_b, K, N);
    if (can_do(g, GROUPS))
        large += bytes_of_parts(M, K, N);
    return pp_with_slack(partial > large ? partial : large);
}

void pp_count_costs(double *count, const struct product *g,
                    double multiprocessors, const struct plan *p)
{
    const struct kernel *k = &known[p->kernel];
    double copies = (double)p->pieces * p->products; // of C
    double shares = ceil((double)p->tiles * copies / multiprocessors);
    double steps = ceil((double)p->terms / (k->terms * p->splits));
    double read = 4e-6 * ((double)g->M + g->N) * g->K * p->products; // in MB
    double written = 4e-6 * g->M * g->N * copies, fit = k->fit;
    memset(count, 0, COSTS * sizeof *count);
    count[FOR_START] = 1, count[FOR_READ] = read, count[FOR_WRITE] = written;
    // allow for the ways of each family
    double work = shares; // that the busiest SM issues
    if (p->kernel < SLICES) {
        // allow for the block's size, and for scattered loads and stores
        struct lines a = lines_of(g, p->turned), b = lines_of(g, !p->turned);
        size_t threads = (size_t)p->width * p->splits;
        size_t terms = a.term_step == 1
                           ? smaller(32, p->splits) // that a warp reads
                           : 32 / smaller(32, p->width);
        size_t of_a = a.term_step == 1
                          ? smaller(32 / terms, a.count)
                          : tiles_in(terms * smaller(a.term_step, 32), 32);
        size_t of_b = tiles_in(terms * smaller(b.term_step, 32), 32);
        size_t run =
            p->turned ? 32 / terms : tiles_in(8, b.count); // adjacent stores
        work *= (double)threads / 256;
        fit = fmin(32, fit / (double)threads);
        count[FOR_SCATTERED_LOAD] = work * p->terms / p->splits *
                                    (double)(k->tall * of_a + k->wide * of_b);
        count[FOR_PART_SECTOR] = written * (8.0 / (double)smaller(8, run) - 1);
        count[FOR_TREE_LEVEL] = __builtin_ctz(p->splits);
    } else if (p->kernel < FUSED) {
        steps = (double)p->terms / SLICE;
    } else {
        count[FOR_RAGGED_ROWS] = g->ldc % 8 ? written : 0;
        count[FOR_TURNED] = p->turned ? written : 0;
        count[FOR_SPLITTING] =
            p->kernel >= GROUPS && p->kernel <= WARPS ? read : 0;
        if (p->kernel >= GROUPS && p->kernel < WARPS)
            steps = steps_of_busiest(p->tiles, (size_t)steps,
                                     (size_t)multiprocessors) /
                    shares;
    }
    count[FOR_WAIT] = ceil(shares / fit) * steps;
    count[FOR_TILE] = work, count[FOR_STEP] = work * steps;
    if (p->pieces > 1)
        count[FOR_SECOND_KERNEL] = 1, count[FOR_PARTIAL_SUMS] = written;
}

static double estimate(const struct search *s, const struct plan *p)
{
    double t[COSTS], alone = 0;
    pp_count_costs(t, s->g, s->multiprocessors, p);
    for (int c = 0; c < COSTS; c++) {
        t[c] *= c < OWN_COSTS ? own_times[p->kernel][c] : shared_times[c];
        alone += c == FOR_START || c >= FOR_TREE_LEVEL ? t[c] : 0;
    }
    double issuing = t[FOR_TILE] + t[FOR_STEP] + t[FOR_SCATTERED_LOAD];
    double moving = t[FOR_READ] + t[FOR_WRITE] + t[FOR_PART_SECTOR];
    return alone + cbrt(cube(issuing) + cube(t[FOR_WAIT]) + cube(moving));
}

static void try_tiling(struct search *s, struct plan p)
{
    const struct kernel *k = &known[p.kernel];
    size_t step = (size_t)k->terms * p.splits, steps = tiles_in(s->g->K, step);
    bool may_cut = p.kernel < GROUPS && p.products == 1;
    size_t most = may_cut ? smaller(steps, most_pieces(s->g)) : 1;
    // count the tiles
    size_t tall = (size_t)k->tall * p.width;
    p.across = tiles_in(lines_of(s->g, !p.turned).count, k->wide);
    p.tiles = p.across * tiles_in(lines_of(s->g, p.turned).count, tall);
    if ((double)p.tiles * (double)most * p.products > INT32_MAX)
        return;
    double once = s->multiprocessors / (double)p.tiles;
    double tried[] = {s->pieces ? s->pieces : 1, once / 2, once, 2 * once,
                      4 * once};
    if (p.kernel < SLICES) // a direct kernel is full with 1024 threads
        tried[1] = once * 1024 / (p.width * p.splits);
    size_t before = 0;
    for (int e = 0; e < (s->pieces ? 1 : p.kernel < SLICES ? 2 : 5); e++) {
        size_t pieces = smaller((size_t)tried[e], most);
        if (pieces > before) {
            // keep this plan if it is the best so far
            p.terms = smaller(tiles_in(steps, pieces) * step, s->g->K);
            p.pieces = tiles_in(s->g->K, p.terms);
            p.microseconds = estimate(s, &p);
            if (p.microseconds < s->best.microseconds && !s->list)
                s->best = p;
            else if (p.microseconds < s->best.microseconds && s->list < s->end)
                *s->list++ = p;
            before = pieces;
        }
    }
}

static void try_layouts(struct search *s, struct plan p)
{
    const struct kernel *k = &known[p.kernel];
    struct lines a = lines_of(s->g, p.turned), b = lines_of(s->g, !p.turned);
    size_t K = s->g->K, lines = tiles_in(a.count, k->tall);
    if (8 * a.count < b.count && !(p.turned && K <= 32 && a.count >= 16))
        return;
    size_t fewest = a.term_step == 1 ? smaller(8, K / 4) : 1;
    const unsigned sizes[] = {64, 256, k->tall == 1 ? 1024 : 512};
    for (int e = 0; e < 3; e++)
        for (p.splits = 1; p.splits <= sizes[e]; p.splits *= 2) {
            p.width = sizes[e] / p.splits;
            bool last = p.width == 1 || ((size_t)k->terms * p.splits >= 2 * K &&
                                         p.splits >= fewest);
            bool busy = p.width < 2 * lines || (e == 0 && last);
            bool whole = a.term_step == 1 ? p.splits >= fewest
                                          : p.width >= smaller(8, lines);
            if (busy && whole)
                try_tiling(s, p);
            if (last)
                break;
        }
}

static void search(struct search *s, unsigned kernels)
{
    double products = (double)s->g->M * s->g->K * s->g->N / s->multiprocessors;
    for (int kernel = PIPELINED; kernel >= DIRECT; kernel--) {
        const struct kernel *k = &known[kernel];
        const double *time = own_times[kernel];
        double in_a_step =
            k->tall * k->wide * k->terms * (kernel < SLICES ? 256 : 1);
        double least = time[FOR_START] + time[FOR_STEP] * products / in_a_step;
        if (!(kernels >> kernel & 1) || !can_do(s->g, kernel) ||
            least >= s->best.microseconds)
            continue;
        bool may_turn = kernel < SLICES || (kernel >= FUSED && kernel < GROUPS);
        for (int turned = 0; turned <= may_turn; turned++) {
            struct plan plain = {kernel, turned, s->products, .width = 1,
                                 .splits = 1};
            (kernel < SLICES ? try_layouts : try_tiling)(s, plain);
        }
    }
}

size_t pp_list_plans(struct plan *list, size_t room, const struct product *g,
                     size_t multiprocessors, double microseconds)
{
    struct search s = {g,
                       (double)multiprocessors,
                       1,
                       .list = list,
                       .end = list + room,
                       .best.microseconds = microseconds};
    search(&s, ~0U);
    return s.list - list;
}

struct plan pp_choose(const struct product *g, size_t products,
                      size_t multiprocessors, unsigned kernels, unsigned pieces)
{
    size_t key[] = {g->M,
                    g->K,
                    g->N,
                    lines_of(g, false).term_step,
                    lines_of(g, true).term_step,
                    g->ldc % 8,
                    products,
                    multiprocessors,
                    kernels,
                    pieces},
           hash = 0;
    static _Thread_local struct recent {
        size_t key[sizeof key / sizeof *key];
        struct plan plan;
    } table[32][4];
    for (size_t e = 0; e < sizeof key / sizeof *key; e++)
        hash = (hash + key[e]) * 0x9e3779b97f4a7c15U;
    struct recent *places = table[hash >> 59];
    for (int e = 0; e < 4; e++)
        if (memcmp(places[e].key, key, sizeof key) == 0)
            return places[e].plan;
    struct search s = {g, (double)multiprocessors, products, pieces,
                       .best.microseconds = INFINITY};
    search(&s, kernels);
    memmove(places + 1, places, 3 * sizeof *places);
    memcpy(places->key, key, sizeof key);
    return places->plan = s.best;
}
