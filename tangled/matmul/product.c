// Tangled from the chapter matmul; edit that.
#include "matmul/product.h"

double product_bytes(const size_t *size, enum device device)
{
    return device == CPU ? 4 * (double)size[1] * (double)size[2] : 0;
}

void product_generate(struct job *job, uint64_t seed)
{
    fill_signed(job->a, job->M * job->K, random_bits(seed, 0));
    fill_signed(job->b, job->K * job->N, random_bits(seed, 1));
    for (size_t j = 0, key = random_bits(seed, 2); j < job->N; j++)
        job->signs[j] = random_bits(key, j) & 1 ? 1 : -1;
}

struct work product_work(const struct job *job, const struct rung *rung)
{
    (void)rung; // one formula for all
    double flops = 2 * (double)job->M * (double)job->K * (double)job->N;
    return (struct work){flops, "flop"};
}
