// Tangled from the chapter harness; edit that.
#include "harness/seal.h"
#include <omp.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static uint64_t key[2];
static FILE *kept;
static char *rows;
static size_t length;

__attribute__((constructor(101))) static void take_key(void)
{
    if (getenv("PARPERF_SEAL") && read(STDIN_FILENO, key, sizeof key) >= 0)
        kept = open_memstream(&rows, &length);
}

FILE *csv_file(void)
{
    return kept ? kept : stdout;
}

static double of_thread[64], of_all;

static double seconds_on(clockid_t clock)
{
    struct timespec t;
    clock_gettime(clock, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

void clock_threads(const struct rung *rung, int sign)
{
    if (!kept || !rung->threaded)
        return;
    of_all += sign * seconds_on(CLOCK_PROCESS_CPUTIME_ID);
#pragma omp parallel
    if (omp_get_thread_num() < 64)
        of_thread[omp_get_thread_num()] +=
            sign * seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static double busiest_share(void)
{
    double most = 0;
    for (int t = 0; t < 64; t++)
        most = of_thread[t] > most ? of_thread[t] : most;
    return of_all > 0 ? most / of_all : 1;
}

void print_sealed_rows(void)
{
    const uint64_t prime = (1ULL << 61) - 1;
    if (!kept)
        return;
    fprintf(kept, "%.3f", busiest_share());
    fclose(kept);
    unsigned __int128 sum = 1;
    for (size_t i = 0; i < length; i++)
        sum = (sum + (unsigned char)rows[i]) * key[0] % prime;
    printf("\n<sealed %ju>%s</sealed>\n", (uintmax_t)sum ^ key[1], rows);
}
