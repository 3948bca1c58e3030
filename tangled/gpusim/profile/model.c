// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"
#include <math.h>

const char *const limit_names[LIMITS] = {"instruction issue",
                                         "integer arithmetic",
                                         "float arithmetic",
                                         "double arithmetic",
                                         "special functions",
                                         "tensor cores",
                                         "shared memory",
                                         "memory",
                                         "L2",
                                         "atomics",
                                         "latency",
                                         "launch"};

const struct rates *rates(const struct card *card)
{
    static const struct rates t4 = {64, 2, 512, 96, 1, 1},
                              a100 = {64, 32, 1024, 192, 0.55F, 1},
                              rtx4090 = {128, 2, 512, 128, 1, 1},
                              h100 = {128, 64, 2048, 256, 0.55F, 0.62F};
    int c = card->capability;
    return c == 75 ? &t4 : c == 80 ? &a100 : c == 89 ? &rtx4090 : &h100;
}

double memory_rate(const struct card *c)
{
    return STREAM_SHARE * 2e6 * c->memory_megahertz * c->bus_bits / 8;
}

void bound_by_rates(const struct card *card, double *seconds,
                    const struct tally *t, uint64_t blocks)
{
    const double *n = t->of, count = card->multiprocessors;
    double cycle = 1e-6 / card->megahertz;
    double busiest = ceil((double)blocks / count) / (double)blocks; // its share
    for (int limit = 0; limit < LIMITS; limit++)
        seconds[limit] = limit < PIPES ? n[limit] / 4 * busiest * cycle : 0;
    for (int stores = 0; stores < 2; stores++) {
        seconds[MEMORY] +=
            fmax(32 * n[MEMORY_SECTORS + stores],
                 LINE_AS_BYTES[stores] * n[MEMORY_LINES + stores]) /
            memory_rate(card);
        seconds[L2] += fmax(L2_LINE[stores] * n[L2_LINES + stores],
                            L2_SECTOR[stores] * n[L2_SECTORS + stores]) /
                       count * cycle;
    }
    seconds[BY_ATOMICS] = cycle * fmax(ATOMIC_TURN * n[ATOMIC_TURNS] / count,
                                       n[SHARED_ATOMIC_CYCLES] * busiest);
}

static double for_tensor_cores(double *bounds, double busiest)
{
    static const double SHARED_TILES = 0.7, FILL_AND_DRAIN = 3e-6;
    bounds[L2] *= SHARED_TILES;
    busiest = fmax(fmax(busiest, bounds[L1_PIPE]),
                   fmax(bounds[L2], bounds[BY_ATOMICS]));
    return LAUNCH_SECONDS + FILL_AND_DRAIN +
           hypot(busiest, hypot(bounds[MEMORY], bounds[LATENCY]));
}

double estimate(double *bounds, const struct tally *all, const struct totals *l)
{
    const struct card *card = l->card;
    double cycle = 1e-6 / card->megahertz, blocks = (double)l->shape.grid;
    double each = ceil(blocks / card->multiprocessors);
    double waves = ceil(each / (double)l->resident);
    bound_by_rates(card, bounds, all, l->shape.grid);
    bounds[BY_ATOMICS] = fmax(bounds[BY_ATOMICS], l->hottest * cycle);
    bounds[LATENCY] =
        cycle * fmax(waves * (l->mean_path + BLOCK_WAIT), l->longest_path);
    double starting = each * BLOCK_START * cycle, arithmetic = 0;
    double beyond = fmax(fmax(bounds[MEMORY], bounds[L2]),
                         fmax(bounds[BY_ATOMICS], starting));
    for (int pipe = 0; pipe < L1_PIPE; pipe++)
        arithmetic = fmax(arithmetic, bounds[pipe]);
    bounds[LAUNCH] = fmax(LAUNCH_SECONDS, starting);
    if (bounds[TENSORS] > 0)
        return for_tensor_cores(bounds, fmax(arithmetic, starting));
    return LAUNCH_SECONDS + hypot(hypot(arithmetic, bounds[L1_PIPE]),
                                  hypot(beyond, bounds[LATENCY]));
}

enum limit binding(const double *bounds)
{
    enum limit most = LAUNCH;
    for (int limit = LIMITS; limit-- > 0;)
        most = bounds[limit] > bounds[most] ? (enum limit)limit : most;
    return most;
}
