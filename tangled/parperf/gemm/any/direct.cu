// Tangled from the chapter any-shape; edit that.
// Products in which an element of the long factor is used only a few times.
#include "parperf/gemm/any/pieces.cuh"

template <int ROWS, int COLUMNS, int BATCH, int THREADS>
__global__ void __launch_bounds__(THREADS, 1)
    directly(task t, thread_layout all)
{
    extern __shared__ float given[];
    let_next_kernel_start();
    share s(t, blockIdx.x, ROWS * all.width, COLUMNS);
    s.i += all.line();
    unsigned k = s.first + all.split_index();
    // point a and b at term k of this thread's lines
    const float *a[ROWS], *b[COLUMNS];
    for (int r = 0; r < ROWS; r++)
        a[r] = s.a.at(min(s.i + r * all.width, t.a.lines - 1), k);
    for (int c = 0; c < COLUMNS; c++)
        b[c] = s.b.at(min(s.j + c, t.b.lines - 1), k);
    size_t a_step = (size_t)all.splits * t.a.term_step;
    size_t b_step = (size_t)all.splits * t.b.term_step;
    float sums[COLUMNS * ROWS] = {};
    while (k < s.end) {
        // load a batch of terms into x and y
        float x[BATCH][ROWS], y[BATCH][COLUMNS];
#pragma unroll
        for (int u = 0; u < BATCH; u++, k += all.splits) {
            for (int r = 0; r < ROWS; move_on(a[r++], a_step))
                x[u][r] = k < s.end ? __ldg(a[r]) : 0;
            for (int c = 0; c < COLUMNS; move_on(b[c++], b_step))
                y[u][c] = k < s.end ? __ldg(b[c]) : 0;
        }
        // add their products
#pragma unroll
        for (int e = 0; e < COLUMNS * ROWS; e++) {
            float fresh = 0;
            for (int u = 0; u < BATCH; u++)
                fresh += x[u][e % ROWS] * y[u][e / ROWS];
            sums[e] += fresh;
        }
    }
    all.add(sums, given);
    if (all.split_index() == 0) {
        // put the thread's sums in the output
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            float column[ROWS];
            for (int r = 0; r < ROWS; r++)
                column[r] = sums[c * ROWS + r];
            s.out.put(s.i, s.j + c, (int)all.width, column);
        }
    }
}

template <int ROWS, int COLUMNS, int BATCH, int THREADS>
void multiply_directly(pp_call *call, const task &t, thread_layout all)
{
    size_t threads = (size_t)all.width * all.splits;
    size_t bytes = sizeof(float) * ROWS * COLUMNS * threads;
    pp_launch(call, directly<ROWS, COLUMNS, BATCH, THREADS>, t.shares, threads,
              bytes, t, all);
}

void pp_directly(pp_call *call, int kernel, const task &t, thread_layout all)
{
    void (*const each[])(pp_call *, const task &, thread_layout) = {
        multiply_directly<1, 1, 4, 1024>, multiply_directly<1, 1, 16, 1024>,
        multiply_directly<2, 2, 8, 512>, multiply_directly<4, 4, 4, 512>};
    if (pp_ok(call))
        each[kernel - DIRECT](call, t, all);
}
