// Tangled from the chapter primes; edit that.
#include "primes/job.h"
#include <omp.h>
#include <primesieve.h>

void cpu_primesieve(struct job *job)
{
    primesieve_set_num_threads(omp_get_max_threads());
    job->count = primesieve_count_primes(0, job->limit);
    note_library("primesieve %s", primesieve_version());
}
