// Tangled from the chapter tensor-gemm; edit that.
#include "tensor-gemm/inputs.h"
#include "tensor-gemm/manner.h"
#include <stdio.h>
#include <string.h>

static void follow_best(struct job *job, struct allowed allowed)
{
    struct product g = product_as_stored(job);
    pp_gpu gpu = gpu_with_work(pp_room_for_any_plan(&g));
    require_success(PP_WITH_CUDA(pp_multiply_planned(
        &gpu, g, batch_of(g.M, g.K, g.N), allowed, &last_plan)));
}

void gpu_direct(struct job *job)
{
    follow_best(job, (struct allowed){DIRECT, SLICES - 1, 0, NULL});
}

void gpu_slices(struct job *job)
{
    follow_best(job, (struct allowed){SLICES, FUSED - 1, 0, NULL});
}

void gpu_fused(struct job *job)
{
    follow_best(job, (struct allowed){FUSED, GROUPS - 1, 0, NULL});
}

void gpu_plan(struct job *job)
{
    int kernel = knob("kernel");
    follow_best(job, (struct allowed){kernel, kernel, knob("pieces"), NULL});
}

void gpu_chosen(struct job *job)
{
    follow_best(job, (struct allowed){DIRECT, PIPELINED, 0, NULL});
}

static unsigned kernels_of_this_gpu(const struct product *g)
{
    unsigned suited = 0;
    for (int kernel = DIRECT; kernel <= PIPELINED; kernel++) {
        struct plan p = {.kernel = kernel};
        struct allowed only = {kernel, kernel, 0, &p};
        pp_status status = PP_WITH_CUDA(
            pp_multiply_planned(NULL, *g, (struct batch){0}, only, &last_plan));
        suited |= (unsigned)(status == PP_OK) << kernel;
    }
    return suited;
}

static struct plan draw_rival(const struct product *g, int draw)
{
    static struct plan list[1024];
    size_t sms = gpu_multiprocessors();
    unsigned suited = kernels_of_this_gpu(g);
    double limit = 2.5 * pp_choose(g, 1, sms, suited, 0).microseconds;
    size_t listed = pp_list_plans(list, 1024, g, sms, limit), count = 0;
    for (size_t e = 0; e < listed; e++)
        if (suited >> list[e].kernel & 1)
            list[count++] = list[e];
    size_t first[PIPELINED + 1], kernels = 0; // a kernel's plans are adjacent
    for (size_t e = 0; e < count; e++)
        if (e == 0 || list[e].kernel != list[e - 1].kernel)
            first[kernels++] = e;
    first[kernels] = count;
    size_t which = kernels ? draw % kernels : 0;
    size_t plans = kernels ? first[which + 1] - first[which] : 1;
    return (size_t)draw < kernels
               ? pp_choose(g, 1, sms, 1U << list[first[which]].kernel, 0)
               : list[first[which] + random_bits(g->K, draw) % plans];
}

void gpu_rival(struct job *job)
{
    struct product g = product_as_stored(job);
    size_t key[] = {g.M, g.K, g.N, knob("draw")};
    static size_t drawn_for[4]; // so that only the warm-up pays for the search
    static struct plan p;
    static char counts[16 * COSTS];
    if (memcmp(drawn_for, key, sizeof key) != 0) {
        memcpy(drawn_for, key, sizeof key);
        p = draw_rival(&g, knob("draw") - 1);
        double count[COSTS];
        pp_count_costs(count, &g, gpu_multiprocessors(), &p);
        for (int c = 0, length = 0; c < COSTS; c++)
            length += snprintf(counts + length, 16, " %.4g", count[c]);
    }
    note_library("%d%s", p.kernel, counts);
    follow_best(job, (struct allowed){DIRECT, PIPELINED, 0, &p});
}
