// Tangled from chapters/13-matmul.nw; edit that file.
#include "ceilings/peak.h"
#include "matmul/product.h"

void cpu_peak(struct job *job)
{
    cpu_multiply_adds(FP32, job->m * job->n * job->p, CHAINS);
}
