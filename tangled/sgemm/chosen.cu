// Tangled from chapters/15-sgemm.nw; edit that file.
#include "sgemm/plans.cuh"

struct candidate {
    size_t tall, wide, together;
    double speed;
    void (*multiply)(const product &);
};

template <typename Plan>
constexpr candidate consider(double speed, size_t together)
{
    return {shape<Plan>::TALL, shape<Plan>::WIDE, together, speed,
            follow<Plan>};
}

static const candidate choices[] = {
    consider<full_tile>(1, 2),
    consider<half_tile>(0.97, 1),
    consider<small_tile>(0.68, 1),
};

void multiply_chosen(const product &g)
{
    auto time = [&](const candidate &c) {
        return busiest_share(g.m, g.p, c.tall, c.wide, c.together) / c.speed;
    };
    const candidate *best = choices;
    for (const candidate &c : choices)
        if (time(c) < time(*best))
            best = &c;
    best->multiply(g);
}

void multiply_guarded(const product &g)
{
    launch<shape<small_tile>, 1, true>(g);
}

template void follow<full_tile>(const product &);
template void follow<half_tile>(const product &);
template void follow<small_tile>(const product &);
