// Tangled from the chapter harness; edit that.
// Comparing floats with no tolerance at all.
#pragma once
#include "harness/harness.h"
#include <stdio.h>
#include <string.h>

static inline struct verdict same_bits(const void *x, const void *y,
                                       size_t count)
{
    size_t differ = 0;
    for (size_t at = 0; at < count * sizeof(float); at += sizeof(float))
        differ += memcmp((const char *)x + at, (const char *)y + at, 4) != 0;
    struct verdict v = {.right = differ == 0, .error = (double)differ};
    snprintf(v.why, sizeof v.why, "%zu floats differ from the original's",
             differ);
    return v;
}
