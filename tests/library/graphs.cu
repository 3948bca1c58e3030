// Needs a GPU. Every function gives the same in a CUDA graph as it does directly.
#include "testing.cuh"
#include <functional>

constexpr size_t N = 1 << 20;
using bytes = std::vector<char>;
using call = std::function<pp_status(const pp_gpu *, char *out)>;

// Anything that the call freed, or kept on its stack, is written over.
static void scribble()
{
    volatile char stack[1 << 16];
    for (volatile char &each : stack)
        each = 1;
    std::vector<bytes> heap;
    for (size_t n = 64; n < 65536; n += 64)
        heap.emplace_back(n, 1);
}

static void replay(const char *name, const call &work, bool pooled)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    SUCCEEDS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    odd_work own(64 * N, stream);
    pp_gpu gpu = pooled ? pp_gpu{stream, nullptr, 0} : own.gpu;
    on_gpu<char> out(bytes(8 * N, 7), 0, stream);
    SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    EXPECT(work(&gpu, out.data) == PP_OK, "%s, while captured", name);
    EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess, "%s", name);
    EXPECT(out.fetch() == bytes(8 * N, 7), "%s ran outside the graph", name);
    SUCCEEDS(cudaGraphInstantiateWithFlags(&ready, graph, 0));
    SUCCEEDS(work(&gpu, out.data));
    bytes direct = out.fetch();
    EXPECT(direct != bytes(8 * N, 7), "%s wrote nothing", name);
    for (int again = 0; again < 2; again++) {
        scribble();
        SUCCEEDS(cudaMemsetAsync(out.data, 7, 8 * N, stream));
        SUCCEEDS(cudaGraphLaunch(ready, stream));
        EXPECT(out.fetch() == direct, "%s, replay %d", name, again);
    }
    SUCCEEDS(cudaGraphExecDestroy(ready));
    SUCCEEDS(cudaGraphDestroy(graph));
}

static __global__ void negate(float *x)
{
    x[blockIdx.x * 256 + threadIdx.x] *= -1;
}

static pp_status stage(void *stream, void *piece, size_t, size_t count, void *)
{
    negate<<<count / 256, 256, 0, (cudaStream_t)stream>>>((float *)piece);
    return PP_OK;
}

#define TRY(...)                                                      \
    for (bool pooled : {false, true})                                 \
    replay(                                                           \
        #__VA_ARGS__,                                                 \
        [&](const pp_gpu *g, char *out) {                             \
            [[maybe_unused]] auto *f = (float *)out;                  \
            [[maybe_unused]] auto *u = (uint32_t *)out;               \
            [[maybe_unused]] auto *count = (uint64_t *)(out + 4 * N); \
            return __VA_ARGS__;                                       \
        },                                                            \
        pooled)

int main()
{
    std::vector<uint32_t> numbers(N);
    for (size_t i = 0; i < N; i++)
        numbers[i] = (uint32_t)(i * 2654435761U) >> 12; // below N
    on_gpu<float> floats(random_floats(N, 1), 0),
        ones(std::vector<float>(N, 1), 0);
    on_gpu<uint32_t> integers(numbers, 0);
    const float *x = floats.data;
    const uint32_t *n = integers.data;
    float *pinned;
    SUCCEEDS(cudaMallocHost(&pinned, 4 * N));
    SUCCEEDS(cudaMemcpy(pinned, x, 4 * N, cudaMemcpyDeviceToHost));
    SUCCEEDS(cudaDeviceSynchronize());

    for (size_t m : {1, 16, 200, 1024})
        for (bool t : {false, true}) {
            TRY(pp_sgemm(g, t, t, m, 1000, 1024, 1, x, 1024, x, 1024, 0, f,
                         1000));
            pp_sgemm_arguments all = {};
            all.m = m / 4 + 1, all.n = all.k = 64, all.batch = 3;
            all.a = all.b = all.bias = x;
            all.stride_a = all.stride_c = all.m * 64;
            TRY((all.c = f, pp_sgemm_with(g, &all)));
            TRY(pp_sgemm_fp32(g, t, t, m, 99, 99, 1, x, 1024, x, 99, 0, f, 99));
        }
    for (pp_precision p : {PP_FP16, PP_FP32, PP_FP64})
        for (size_t d : {20, 64, 300})
            TRY(pp_attention(g, p, true, 2, 300, 300, d, d, 0.1, n, n, x, out));
    on_gpu<float> sums(std::vector<float>(4096, 9), 0);
    for (size_t m : {2, 70, 1024}) {
        pp_attention_arguments all = {};
        all.precision = PP_FP32, all.heads = 4, all.m = m, all.n = 1024;
        all.dk = all.dv = 64, all.q = all.k = all.v = x;
        TRY((all.r = f, all.log_sums = f + N, pp_attention_with(g, &all)));
        pp_attention_gradients d = {};
        all.r = floats.data, all.log_sums = sums.data, d.r = x;
        TRY((d.q = f, d.k = f + N / 2, d.v = f + N,
             pp_attention_backward(g, &all, &d)));
    }
    TRY(pp_transpose(g, 1000, 999, x, 999, f, 1000));
    TRY(pp_conjugate_transpose(g, 500, 999, x, 999, f, 500));
    TRY(pp_sum(g, N, x, f));
    TRY(pp_scan(g, true, N, n, u));
    TRY(pp_select(g, N, n, 5, 99999, u, count));
    TRY(pp_select_flagged(g, N, n, (const uint8_t *)n, u, count));
    TRY(pp_sort(g, nullptr, N, n, u));
    TRY(pp_sort_pairs(g, nullptr, N, n, u, 4, x, u + N));
    for (size_t steps : {0, 1, 31})
        TRY(pp_heat(g, 1000, 999, steps, 0.2, x, 999, f, 999));
    TRY(pp_pipeline(g, N, 4, pinned, f, N / 8, stage, nullptr));
    for (size_t bins : {size_t(100), N})
        TRY(pp_histogram(g, N, n, ones.data, bins, f));
    for (size_t k : {3, 33})
        TRY(pp_convolve(g, 99, 99, (const int32_t *)n, 99, k,
                        std::vector<int32_t>(k * k, 1).data(), (int32_t *)u,
                        99));
    std::vector<int32_t> starts(N / 8 + 1);
    for (size_t i = 0; i <= N / 8; i++)
        starts[i] = 8 * i;
    on_gpu<int32_t> start(starts, 0);
    pp_sparse a = {N / 8, N, N, start.data, (const int32_t *)n, x};
    on_gpu<char> plan(bytes(pp_spmv_plan_bytes(&a)), 0);
    SUCCEEDS(cudaDeviceSynchronize());
    TRY(pp_spmv(g, &a, 1, x, 0, f));
    a.plan = plan.data;
    TRY((pp_spmv_plan(g, &a, plan.data), pp_spmv(g, &a, 1, x, 0, f)));
    for (uint64_t limit : {10, 1000000000})
        TRY(pp_count_primes(g, limit, count));
    puts("ok");
}
