// Tangled from the chapter reduction; edit that.
#include "parperf/core/core.h"
#include "parperf/sum/pp_sum.h"

pp_status pp_sum_cuda(const pp_gpu *, size_t n, const float *x, float *sum);

static bool is_legal(const pp_gpu *gpu, size_t n, const float *x, float *sum)
{
    return pp_is_array(x, 4, n) && pp_is_array(sum, 4, 1) &&
           PP_APART(2, pp_space(gpu, pp_sum_work(n)), pp_array(sum, 4, 1),
                    pp_array(x, 4, n));
}

pp_status pp_sum_cpu(size_t n, const float *x, float *sum)
{
    if (!is_legal(NULL, n, x, sum))
        return PP_BAD_ARGUMENT;
    double total = 0;
#pragma omp parallel for simd reduction(+ : total)
    for (size_t i = 0; i < n; i++)
        total += x[i];
    *sum = (float)total;
    return PP_OK;
}

pp_status pp_sum(const pp_gpu *gpu, size_t n, const float *x, float *sum)
{
    if (!is_legal(gpu, n, x, sum))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(pp_sum_cuda(gpu, n, x, sum));
}

size_t pp_sum_work(size_t n)
{
    return pp_with_slack((smaller(n, 1024) + 2) * sizeof(float));
}
