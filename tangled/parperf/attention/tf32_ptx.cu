// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/tf32.cuh"

void pp_attend_in_tf32(pp_call *call, const heads &h)
{
    with_short_width(h, [&](auto width) {
        constexpr int D = decltype(width)::value;
        launch_warps<warp_tf32<D, D <= 64 ? 64 : 32>>(call, pp_in_place(h));
    });
}
