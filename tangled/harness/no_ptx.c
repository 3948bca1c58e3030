// Tangled from chapters/90-harness.nw; edit that file.
#include "harness/harness.h"

const char *gpu_sm_80_obstacle(void)
{
    return "built without ptx";
}
