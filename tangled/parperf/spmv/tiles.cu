// Tangled from the chapter sparse; edit that.
#include "parperf/spmv/product.cuh"

constexpr int THREADS = 256, EACH = TILE_STEPS / THREADS;

template <typename T> __host__ __device__ constexpr unsigned padded(unsigned k)
{
    return k + k / (unsigned)(128 / sizeof(T));
}

static __global__ void find_tiles(point *points, size_t tiles,
                                  const int32_t *start, size_t rows,
                                  size_t entries)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= tiles)
        points[i] =
            point_after(min(i * TILE_STEPS, rows + entries), start, rows);
}

template <typename T>
__global__ void __launch_bounds__(THREADS)
    multiply_tiles(product<T> p, const point *points)
{
    __shared__ T terms[padded<T>(TILE_STEPS) + 3];
    point from = points[blockIdx.x], to = points[blockIdx.x + 1];
    int bars = to.row - from.row, entries = to.entry - from.entry;
    int *starts = (int *)(terms + padded<T>(entries) + 1); // of the segments
    // put the products in terms, and fill starts
    int me = (int)threadIdx.x;
    int32_t column[EACH];
    T value[EACH];
    for (int j = 0, k = me; j < EACH; j++, k += THREADS) {
        column[j] = k < entries ? __ldcs(p.column + from.entry + k) : 0;
        value[j] = k < entries ? __ldcs(p.value + from.entry + k) : 0;
    }
    for (int s = me; s <= bars + 1; s += THREADS)
        starts[s] = s == 0     ? 0
                    : s > bars ? entries
                               : p.start[from.row + s] - from.entry;
    for (int j = 0, k = me; j < EACH; j++, k += THREADS)
        value[j] *= k < entries ? __ldg(p.x + column[j]) : 0;
    for (int j = 0, k = me; j < EACH; j++, k += THREADS)
        if (k < entries)
            terms[padded<T>(k)] = value[j];
    __syncthreads();
    // add up each segment
    int lanes = 1;
    while (lanes < 32 && 2 * lanes * (bars + 1) <= THREADS)
        lanes *= 2;
    for (int first = 0; first <= bars; first += THREADS / lanes) {
        int s = first + me / lanes;
        int begin = s <= bars ? starts[s] : 0,
            end = s <= bars ? starts[s + 1] : 0;
        T sum = add_range(begin, end, lanes,
                          [&](int k) { return terms[padded<T>(k)]; });
        if (me % lanes == 0 && s < bars)
            finish_row(p, from.row + s, sum);
        if (me % lanes == 0 && s == bars)
            p.parts[blockIdx.x] = sum; // the carry
    }
}

template <typename T>
__global__ void add_carries(product<T> p, const point *points, int tiles)
{
    int i = (int)(blockIdx.x * blockDim.x + threadIdx.x), end = i;
    int32_t row = i + 1 < tiles ? points[i + 1].row : 0;
    if (i + 1 < tiles && (i == 0 || points[i].row != row))
        end = (int)(((size_t)row + p.start[row + 1]) / TILE_STEPS);
    T sum = add_range(i, end, 1, [&](int k) { return p.parts[k]; });
    if (end > i)
        p.y[row] += p.alpha * sum;
}

extern "C" pp_status pp_spmv_by_tiles(const pp_gpu *gpu, const pp_sparse *a,
                                      double alpha, const void *x, double beta,
                                      void *y)
{
    pp_call call = pp_begin(gpu);
    size_t tiles = tiles_in(a->rows + a->entries, TILE_STEPS);
    double *work = (double *)pp_work(&call, 16 * tiles + 8);
    auto launch = [&](auto type) {
        using T = decltype(type);
        product<T> p = product_of<T>(a, alpha, x, beta, y, work);
        point *points = (point *)(work + tiles);
        pp_launch(&call, find_tiles, tiles / 128 + 1, 128, 0, points, tiles,
                  a->start, a->rows, a->entries);
        pp_launch(&call, multiply_tiles<T>, tiles, THREADS, 0, p, points);
        if (tiles > 1)
            pp_launch(&call, add_carries<T>, tiles_in(tiles, 128), 128, 0, p,
                      points, (int)tiles);
    };
    if (pp_ok(&call))
        a->doubles ? launch(0.0) : launch(0.0F);
    return pp_end(&call);
}
