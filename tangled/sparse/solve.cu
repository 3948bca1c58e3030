// Tangled from the chapter sparse; edit that.
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/core/block_sum.cuh"
#include "sparse/job.h"
#include <numeric>
#include <utility>

constexpr int BLOCK = 1024, MOST_BLOCKS = 256;

struct vectors {
    size_t n;
    double *y, *r, *p, *q;
    double *p_dot_q, *r_dot_r, *next_r_dot_r; // a part from each block
};

static __device__ size_t first_element()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ size_t all_threads()
{
    return (size_t)gridDim.x * blockDim.x;
}

static __device__ void leave_part(double *parts, double sum)
{
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = sum;
}

static __device__ double total(const double *parts)
{
    double sum = 0;
#pragma unroll
    for (unsigned first = 0; first < MOST_BLOCKS; first += 32) {
        unsigned b = first + threadIdx.x % 32;
        sum += b < gridDim.x ? parts[b] : 0;
    }
    return warp_sum(sum);
}

static __device__ double ratio(double a, double b)
{
    return b == 0 ? 0 : a / b;
}

static __global__ void begin(vectors v, const double *b)
{
    double sum = 0;
    for (size_t i = first_element(); i < v.n; i += all_threads())
        v.y[i] = 0, v.r[i] = v.p[i] = b[i], sum += b[i] * b[i];
    leave_part(v.r_dot_r, sum);
}

static __global__ void find_p_dot_q(vectors v)
{
    double sum = 0;
    for (size_t i = first_element(); i < v.n; i += all_threads())
        sum += v.p[i] * v.q[i];
    leave_part(v.p_dot_q, sum);
}

static __global__ void take_step(vectors v)
{
    double alpha = ratio(total(v.r_dot_r), total(v.p_dot_q)), sum = 0;
    for (size_t i = first_element(); i < v.n; i += all_threads()) {
        double r = v.r[i] - alpha * v.q[i];
        v.y[i] += alpha * v.p[i];
        v.r[i] = r, sum += r * r;
    }
    leave_part(v.next_r_dot_r, sum);
}

static __global__ void turn(vectors v)
{
    double beta = ratio(total(v.next_r_dot_r), total(v.r_dot_r));
    for (size_t i = first_element(); i < v.n; i += all_threads())
        v.p[i] = v.r[i] + beta * v.p[i];
}

static void solve(job *job, int batch, bool as_graph)
{
    // lay out the vectors, and plan the matrix
    pp_sparse matrix = for_library(job);
    size_t n = matrix.rows, room = 32 * tiles_in(n, 32);
    size_t blocks = smaller(tiles_in(n, BLOCK), MOST_BLOCKS);
    size_t plan_room = tiles_in(pp_spmv_plan_bytes(&matrix), 8);
    size_t numbers = 3 * (room + MOST_BLOCKS) + plan_room;
    size_t work_bytes = pp_spmv_work(n, matrix.entries);
    double *all = (double *)gpu_scratch(8 * numbers + work_bytes);
    double *parts = all + 3 * room, *plan = all + numbers - plan_room;
    vectors v = {n,
                 (double *)job->gpu_y,
                 all,
                 all + room,
                 all + 2 * room,
                 parts,
                 parts + MOST_BLOCKS,
                 parts + 2L * MOST_BLOCKS};
    cudaStream_t stream = NULL;
    CUDA(cudaStreamCreate(&stream));
    pp_gpu gpu = {stream, all + numbers, work_bytes};
    require_success(pp_spmv_plan(&gpu, &matrix, plan));
    matrix.plan = plan;
    auto iterate = [&](int count) {
        // enqueue count iterations
        for (int i = 0; i < count; i++) {
            require_success(pp_spmv(&gpu, &matrix, 1, v.p, 0, v.q));
            find_p_dot_q<<<blocks, BLOCK, 0, stream>>>(v);
            take_step<<<blocks, BLOCK, 0, stream>>>(v);
            turn<<<blocks, BLOCK, 0, stream>>>(v);
            std::swap(v.r_dot_r, v.next_r_dot_r);
        }
    };
    auto r_dot_r = [&] {
        double parts[MOST_BLOCKS];
        CUDA(cudaMemcpyAsync(parts, v.r_dot_r, blocks * sizeof(double),
                             cudaMemcpyDeviceToHost, stream));
        CUDA(cudaStreamSynchronize(stream));
        return std::accumulate(parts, parts + blocks, 0.0);
    };
    cudaGraphExec_t recording = NULL;
    if (as_graph) {
        // record 32 iterations as a graph
        cudaGraph_t graph = NULL;
        CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        iterate(32);
        CUDA(cudaStreamEndCapture(stream, &graph));
        CUDA(cudaGraphInstantiateWithFlags(&recording, graph, 0));
        CUDA(cudaGraphDestroy(graph));
    }
    begin<<<blocks, BLOCK, 0, stream>>>(v, (const double *)job->gpu_x);
    double left = r_dot_r(), goal = TOLERANCE * TOLERANCE * left;
    for (job->iterations = 0;
         left > goal && job->iterations < most_iterations(job);
         job->iterations += batch, left = r_dot_r())
        if (as_graph)
            CUDA(cudaGraphLaunch(recording, stream));
        else
            iterate(batch);
    if (as_graph)
        CUDA(cudaGraphExecDestroy(recording));
    CUDA(cudaStreamDestroy(stream));
}

// clang-format off
extern "C" void gpu_cg_waiting(job *j) { solve(j, 1, false); }
extern "C" void gpu_cg_queued(job *j) { solve(j, 32, false); }
extern "C" void gpu_cg_graph(job *j) { solve(j, 32, true); }
