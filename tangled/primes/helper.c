// Tangled from the chapter primes; edit that.
// Trial division under OpenACC. build/bin/primes runs this.
#include "primes/candidates.h"
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static int count_primes(const char *variant, int limit)
{
    int kmax = kmax_for(limit), count = 0, x = 0, y = 0, ymax = 0, prime = 0;
    if (strcmp(variant, "nested") == 0) {
        // the directive without collapse
#pragma acc parallel loop reduction(+ : count) private(x, y, ymax, prime)
        // for every candidate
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
    } else if (strcmp(variant, "atomic") == 0) {
        // the directive without reduction
#pragma acc parallel loop collapse(2) copy(count) private(x, y, ymax, prime)
        // for every candidate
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
                if (prime) {
#pragma acc atomic update
                    count++;
                }
            }
    } else if (strcmp(variant, "unprivate") == 0) {
        // the directive without private
#pragma acc parallel loop collapse(2) reduction(+ : count)
        // for every candidate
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
    } else {
        // the task's directive
#pragma acc parallel loop collapse(2) reduction(+ : count) \
            private(x, y, ymax, prime)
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
    }
    return count + two_and_three(limit);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: VARIANT LIMIT\n", stderr), 2;
    double start = now();
    if (strcmp(argv[1], "host") == 0)
        acc_set_device_type(acc_device_host);
    // ask where parallel regions run
    int offloaded = 0;
#pragma acc parallel copy(offloaded) num_gangs(1)
    offloaded = acc_on_device(acc_device_not_host) != 0;
    count_primes(argv[1], 7); // so that the kernel is loaded
    double ready = now();
    int count = count_primes(argv[1], (int)strtol(argv[2], NULL, 10));
    printf("%s %d %.9f %.9f %s\n", offloaded ? "gpu" : "host", count,
           ready - start, now() - ready, __VERSION__);
    return 0;
}
