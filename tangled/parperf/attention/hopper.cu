// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/doubles.cuh"
#include "parperf/attention/groups.cuh"

void pp_attend_on_hopper(pp_call *call, const staged &g)
{
    with_width(g.h, [&](auto width) {
        constexpr int D = decltype(width)::value;
        using doubles = warp_doubles<D, D == 256 ? 4 : 8, 32, true>;
        if (g.h.precision == PP_FP16)
            launch_groups<by_wgmma<__half, D, HOPEFUL>>(call, g);
        else if (g.h.precision == PP_FP64)
            launch_warps<doubles>(call, g);
        else if constexpr (D <= 128)
            launch_groups<by_wgmma<float, D, IN_ORDER>>(call, g);
    });
}
