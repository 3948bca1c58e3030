// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/doubles.cuh"

template <typename T, int D>
struct warp_halves : shape<T, D, D, 4, D * sizeof(T) <= 512 ? 64 : 16> {
    using S = typename warp_halves::shape;

    static __device__ void score(float (&s)[S::KEYS / 2], const uint4 *q,
                                 const uint4 *k)
    {
        int line = threadIdx.x % 16, mine = threadIdx.x / 32 * 16 + line;
#pragma unroll
        for (int run = 0; run < D; run += S::RUN) {
            float fresh[S::KEYS / 2] = {};
            each_product<S::PARTS>([&](int a, int b) {
#pragma unroll
                for (int at = run / 8; at < (run + S::RUN) / 8; at += 2) {
                    // add 16 terms to every score
                    int piece = threadIdx.x / 16 % 2, of_q = a * D / 8,
                        of_k = b * D / 8;
                    uint4 x = load_matrices(
                        q + place<S::QUERIES>(0, of_q + at, mine, piece));
                    for (int j = 0; j < S::KEYS; j += 16) {
                        uint4 y = load_matrices(
                            k + place<S::KEYS>(j, of_k + at, line, piece));
                        mma<PROMOTED>(fresh + j / 2, x, make_uint2(y.x, y.z));
                        mma<PROMOTED>(fresh + j / 2 + 4, x,
                                      make_uint2(y.y, y.w));
                    }
                }
            });
            for (int e = 0; e < S::KEYS / 2; e++)
                s[e] = run ? s[e] + fresh[e] : fresh[e];
        }
    }

    static __device__ void weigh(float (&s)[S::KEYS / 2], softmax<float> &x)
    {
        ::weigh(s, x);
    }

    static __device__ void add_pv(float (&total)[D / 2], const float *rescale,
                                  const float (&s)[S::KEYS / 2], const uint4 *v)
    {
        unsigned p[S::PARTS][S::KEYS / 4];
        pack_weights(p, s);
#pragma unroll
        for (int at = 0; at < D / 8; at += 2) {
            // add the tile's keys to 16 columns of the totals
            float fresh[8] = {};
            each_product<S::PARTS>([&](int a, int b) {
                int line = threadIdx.x % 16, piece = threadIdx.x / 16 % 2;
                for (int j = 0; j < S::KEYS; j += 16) {
                    const unsigned *w = p[a] + j / 4;
                    uint4 x = make_uint4(w[0], w[1], w[2], w[3]);
                    uint4 y = load_matrices_transposed(
                        v + place<S::KEYS>(j, b * D / 8 + at, line, piece));
                    mma<PROMOTED>(fresh, x, make_uint2(y.x, y.y));
                    mma<PROMOTED>(fresh + 4, x, make_uint2(y.z, y.w));
                }
            });
            for (int e = 0; e < 8; e++)
                total[4 * at + e] =
                    total[4 * at + e] * rescale[e / 2 % 2] + fresh[e];
        }
    }
};

void pp_attend_by_warps(pp_call *call, const staged &g)
{
    with_width(g.h, [&](auto width) {
        constexpr int D = decltype(width)::value;
        if (g.h.precision == PP_FP16)
            launch_warps<warp_halves<__half, D>>(call, g);
        else if (g.h.precision == PP_FP32)
            launch_warps<warp_halves<float, D>>(call, g);
        else
            launch_warps<warp_doubles<D, 4, D == 256 ? 8 : 32, false>>(call, g);
    });
}

bool pp_attention_has_mma()
{
    cudaFuncAttributes built = {};
    cudaFuncGetAttributes(&built, attend_by_warps<warp_halves<__half, 64>>);
    return built.ptxVersion >= 80;
}
