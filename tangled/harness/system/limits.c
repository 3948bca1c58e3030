// Tangled from the chapter harness; edit that.
#include "harness/limits.h"
#include "harness/harness.h"
#include "harness/host.h"
#include "harness/team.h"
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void require_room_for_openblas(void)
{
    static int served;
    int threads = omp_get_max_threads();
    if (team_max(threads > served) == 0)
        return;
    double need = 220e6 * (threads - served + 1), have = host_unmapped_bytes();
    if (team_max(need > have) > 0)
        skip_rung("OpenBLAS needs %.2g GB of addresses; ulimit leaves %.2g GB",
                  need / 1e9, have / 1e9);
    served = threads;
}

#ifdef __linux__
extern char *openblas_get_config(void) __attribute__((weak)); // or NULL

static void start_again(int argc, char **argv, char **environment)
{
    static char alone[] = "OPENBLAS_NUM_THREADS=1";
    size_t count = 0;
    if (!argc || !openblas_get_config || isinf(host_unmapped_bytes()))
        return;
    if (host_unmapped_bytes() < 150e6) {
        fputs("error: ulimit leaves OpenBLAS too few addresses to start\n",
              stderr);
        _exit(BAD_INPUT);
    }
    if (*environment && strcmp(*environment, alone) == 0)
        return;
    while (environment[count])
        count++;
    char *longer[count + 2];
    longer[0] = alone;
    memcpy(longer + 1, environment, (count + 1) * sizeof *longer);
    execve("/proc/self/exe", argv, longer);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const first)(int, char **,
                                                 char **) = start_again;
#endif
