// Tangled from the chapter primes; edit that.
#include "primes/job.h"

const char *no_offload(void)
{
    return "built without openacc";
}
