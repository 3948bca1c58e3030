// Tangled from the chapter masked-matmul; edit that.
// A batch of products of A and B, under the rows of a mask.
#pragma once
#include "harness/jobs.h"

#define JOB_LIST "masked-matmul/job.def"
struct job {
#include "harness/members.h"
};

struct arrays {
    size_t m, k, n;
    float *a, *b, *y;
    unsigned char *x;
};

// clang-format off
#define on_host(j) ((struct arrays){(j)->m, (j)->k, (j)->n, \
    (j)->a, (j)->b, (j)->y, (j)->x})
#define on_gpu(j) (arrays{(j)->m, (j)->k, (j)->n, \
    (j)->gpu_a, (j)->gpu_b, (j)->gpu_y, (j)->gpu_x})
