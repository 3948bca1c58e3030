// Tangled from the chapter matmul; edit that.
#include "matmul/product.h"
#include "parperf/peak/peak.h"

void cpu_peak(struct job *job)
{
    pp_cpu_multiply_adds(FP32, job->M * job->K * job->N, CHAINS);
}
