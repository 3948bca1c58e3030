// Tangled from the chapter ceilings; edit that.
#include "ceilings/peak.h"

double cpu_multiply_adds(enum arithmetic type, size_t count, int chains)
{
    return pp_cpu_multiply_adds(type, count, chains);
}
