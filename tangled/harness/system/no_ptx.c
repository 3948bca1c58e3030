// Tangled from the chapter harness; edit that.
#include "harness/harness.h"

const char *gpu_sm_80_obstacle(void)
{
    return "built without ptx";
}
