// Tangled from the chapter primes; edit that.
#include "harness/library.h"
#include "parperf/primes/primes.h"
#include "primes/candidates.h"
#include "primes/job.h"

void cpu_serial(struct job *job)
{
    int limit = (int)job->limit, kmax = kmax_for(limit), count = 0;
    int x, y, ymax, prime;
    for (int k = 1; k <= kmax; k++)
        for (int j = 0; j < 2; j++) {
            // set prime to whether candidate k, j is one
            x = 6 * k + (2 * j - 1);
            ymax = (int)ceil(sqrt((double)x));
            prime = x <= limit;
            for (y = 3; y <= ymax; y += 2)
                if (x % y == 0) {
                    prime = 0;
                    break;
                }
            count += prime;
        }
    job->count = count + two_and_three(limit);
}

void cpu_openmp(struct job *job)
{
    int limit = (int)job->limit, kmax = kmax_for(limit), count = 0;
    int x, y, ymax, prime;
    // the loop under OpenMP
#pragma omp parallel for collapse(2) schedule(dynamic, 1024) \
        reduction(+ : count) private(x, y, ymax, prime)
    for (int k = 1; k <= kmax; k++)
        for (int j = 0; j < 2; j++) {
            // set prime to whether candidate k, j is one
            x = 6 * k + (2 * j - 1);
            ymax = (int)ceil(sqrt((double)x));
            prime = x <= limit;
            for (y = 3; y <= ymax; y += 2)
                if (x % y == 0) {
                    prime = 0;
                    break;
                }
            count += prime;
        }
    job->count = count + two_and_three(limit);
}

void cpu_sieve(struct job *job)
{
    require_success(pp_count_primes_cpu(job->limit, &job->count));
}

void gpu_sieve(struct job *job)
{
    size_t bytes = pp_count_primes_work(job->limit);
    uint64_t *count = gpu_scratch(sizeof *count + bytes);
    pp_gpu gpu = {NULL, count + 1, bytes};
    require_success(
        PP_WITH_CUDA(pp_sieve(&gpu, job->limit, knob("small"), count)));
    gpu_download(&job->count, count, sizeof *count);
}
