// The CPU's functions work on both sides of a fork.
#include "testing.cuh"
#include <sys/wait.h>
#include <unistd.h>

extern "C" void omp_set_num_threads(int);

static bool counts_right()
{
    uint64_t count = 0;
    return pp_count_primes_cpu(1000000, &count) == PP_OK && count == 78498;
}

int main()
{
    omp_set_num_threads(4);
    EXPECT(counts_right(), "before the fork");
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!counts_right());
    }
    int status = -1;
    EXPECT(counts_right(), "in the parent");
    EXPECT(waitpid(child, &status, 0) == child && status == 0, "in the child");
    puts("ok");
}
